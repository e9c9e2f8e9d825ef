from mcp.server.fastmcp import FastMCP

tides = FastMCP("tides")
asked = []
