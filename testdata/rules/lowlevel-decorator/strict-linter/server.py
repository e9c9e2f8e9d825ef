"""Tide tables."""

from mcp import types
from mcp.server import Server
from mcp.server.stdio import stdio_server

server = Server("tides", version="1")


async def serve(tool: types.Tool) -> None:
    """Offer one tool."""

    @server.list_tools()  #~ lowlevel-decorator
    async def list_tools() -> list[types.Tool]:
        return [tool]

    @server.call_tool()  #~ lowlevel-decorator
    async def call_tool(name: str, _: dict[str, str]) -> list[types.TextContent]:
        return [types.TextContent(type="text", text=name)]

    async with stdio_server() as (read, write):
        await server.run(read, write, server.create_initialization_options())
