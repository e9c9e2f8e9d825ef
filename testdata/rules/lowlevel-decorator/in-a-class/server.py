from mcp.server import Server
from mcp.server.stdio import stdio_server
from mcp.types import CallToolResult, Tool


class Tides:
    def __init__(self, tools: list[Tool]):
        self.tools = tools
        self.server = Server("tides", version="1")
        self.server.list_tools()(self.list_tools)  #~ lowlevel-decorator
        self.server.call_tool(validate_input=False)(self.call_tool)  #~ lowlevel-decorator

    async def list_tools(self):
        return self.tools

    async def call_tool(self, name, arguments) -> CallToolResult:
        return CallToolResult(content=[])

    async def serve(self):
        async with stdio_server() as streams:
            await self.server.run(*streams, self.server.create_initialization_options())
