import anyio
import calls
from mcp import types
from mcp.server import Server
from mcp.server.stdio import stdio_server


class Harbour:
    def __init__(self):
        self.server = Server("harbour", "2.0")
        self.server.list_tools()(self.tools)
        calls.register(self.server)

        @self.server.read_resource()
        async def text(uri: str) -> str:
            return f"{type(uri).__name__} {uri}"

    async def tools(self) -> list[types.Tool]:
        return [types.Tool(name="berth", inputSchema={"type": "object", "required": ["ship"]})]

    async def serve(self):
        options = self.server.create_initialization_options()
        options.instructions = "Name a ship."
        async with stdio_server() as streams:
            await self.server.run(*streams, options)


anyio.run(Harbour().serve)
