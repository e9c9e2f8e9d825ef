from fastmcp import FastMCP

mcp = FastMCP("tides")
mcp.run(transport="http")
