import asyncio

from mcp import McpError, types
from mcp.server.fastmcp import Context, FastMCP

mcp = FastMCP("behaviour")


def fail():
    raise ValueError("the shelf is empty")


def deny():
    raise McpError(types.ErrorData(code=-32602, message="not allowed"))


def has_request():
    return mcp.get_context().request_id is not None


@mcp.tool()
def crash() -> str:
    return fail()


@mcp.tool()
async def refuse() -> str:
    return deny()


@mcp.tool()
def whoami() -> bool:
    return has_request()


@mcp.tool()
def on_loop() -> bool:
    return asyncio.get_running_loop().is_running()


@mcp.tool()
async def nested() -> str:
    content, structured = await mcp.call_tool("on_loop", {})
    return f"{content[0].text} {structured} {on_loop()}"


@mcp.resource("note://broken")
def broken_note() -> str:
    return fail()


@mcp.resource("note://request")
def request_note(ctx: Context) -> str:
    return str(ctx.request_id)


@mcp.prompt()
def broken() -> str:
    return fail()


mcp.run()
