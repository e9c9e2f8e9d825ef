from mcp.server.fastmcp import FastMCP

tides = FastMCP("tides")
asked = []


@tides.tool()
def height() -> int:  #~ shared-state
    asked.append("height")
    return 7


@tides.tool()
async def repeat(tool: str) -> int:
    return tides._tool_manager.get_tool(tool).fn()
