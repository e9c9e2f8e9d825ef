from mcp.server.fastmcp import FastMCP

FastMCP("tides").run()
