"""The functions write out their results, so the handlers need not allow for what other code makes."""

from mcp import types
from mcp.server import Server
from mcp.server.stdio import stdio_server

server = Server("tides", version="1")


def forwarded(name: str, schema: dict) -> tuple[types.Tool, types.CallToolResult]:
    return types.Tool(name=name, inputSchema=schema), types.CallToolResult(content=[])


@server.list_tools()  #~ lowlevel-decorator
async def list_tools() -> list[types.Tool]:
    return [types.Tool(name="next_tide", inputSchema={"type": "object"})]


@server.call_tool()  #~ lowlevel-decorator
async def call_tool(name: str, arguments: dict) -> list[types.TextContent]:
    return [types.TextContent(type="text", text=name)]


async def serve() -> None:
    async with stdio_server() as (read, write):
        await server.run(read, write, server.create_initialization_options())
