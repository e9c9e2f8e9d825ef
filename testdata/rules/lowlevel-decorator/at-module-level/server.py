import mcp.types as types
from mcp.server import Server
from mcp.server.stdio import stdio_server

server = Server("tides", version="1")
PORT = {"type": "object", "properties": {"port": {"type": "string"}}}


@server.list_tools()  #~ lowlevel-decorator
async def list_tools() -> list[types.Tool]:
    return [types.Tool(name="height", inputSchema=PORT)]


@server.call_tool()  # type: ignore[misc]  #~ lowlevel-decorator
async def call_tool(name: str, arguments: dict) -> list[types.TextContent]:
    return [types.TextContent(type="text", text="7 m")]


@server.read_resource()  #~ lowlevel-decorator
async def text(uri: str) -> str:
    if str(uri) != "tides://today":
        raise LookupError("only today is known")
    return "high at noon"


@server.get_prompt()  #~ lowlevel-decorator
async def get_prompt(name: str, arguments: dict[str, str]) -> types.GetPromptResult:
    return types.GetPromptResult(messages=[])


async def main():
    async with stdio_server() as streams:
        await server.run(*streams, server.create_initialization_options())
