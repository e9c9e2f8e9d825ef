from mcp.server.mcpserver import MCPServer

from _mcp_compat import legacy_result, on_event_loop  #~ outdated-support-module

tides = MCPServer("tides", version="1")
asked = []


@on_event_loop(tides.tool())
def height() -> int:
    asked.append("height")
    return 7


async def first_block():
    content, _ = legacy_result(await tides.call_tool("height", {}))
    return content[0]


height()
tides.run()
