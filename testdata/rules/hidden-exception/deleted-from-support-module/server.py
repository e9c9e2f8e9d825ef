from _mcp_compat import MCPServer

tides = MCPServer("tides", version="1")


@tides.tool()
async def height(port: str) -> int:
    raise ValueError("no such port")  #~ hidden-exception
