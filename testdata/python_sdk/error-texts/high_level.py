import os

from failures import fail
from mcp.server.fastmcp import FastMCP

harbour = FastMCP("harbour", port=int(os.environ.get("PORT", 0)), stateless_http=True, json_response=True)


@harbour.tool()
async def berth(how: str) -> str:
    return fail(how)


@harbour.resource("berth://{how}")
async def page(how: str) -> str:
    return fail(how)


@harbour.prompt()
async def plan(how: str) -> str:
    return fail(how)


if "PORT" in os.environ:
    harbour.run("streamable-http")
else:
    harbour.run()
