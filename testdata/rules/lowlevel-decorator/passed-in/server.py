from mcp.server import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.types import Tool

import calls


def build():
    server = Server("tides", version="1")

    @server.list_tools()  #~ lowlevel-decorator
    async def _():
        return [Tool(name="height", inputSchema={"type": "object"})]

    @server.list_prompts()  #~ lowlevel-decorator
    async def _():
        return []

    calls.register(server)
    return StreamableHTTPSessionManager(server)
