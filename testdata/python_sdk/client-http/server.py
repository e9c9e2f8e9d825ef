import socket
from contextlib import AsyncExitStack
from datetime import timedelta

import anyio
import elsewhere
import httpx
import uvicorn
from mcp import ClientSession
from mcp.client.streamable_http import streamable_http_client, streamablehttp_client
from mcp.server.fastmcp import Context, FastMCP

mcp = FastMCP("notes")


@mcp.tool()
async def user(ctx: Context) -> str:
    return ctx.request_context.request.headers["x-user"]


@mcp.tool(structured_output=False)
async def export() -> str:
    return "x" * 2**21


class AsUser(httpx.Auth):
    def auth_flow(self, request: httpx.Request):
        request.headers["x-user"] = "cat"
        yield request


async def ask(read, write):
    async with ClientSession(read, write) as session:
        await session.initialize()
        return (await session.call_tool("user")).content[0].text


async def converse(url):
    async with streamablehttp_client(url, {"x-user": "ann"}, timeout=timedelta(seconds=60)) as (read, write, _):
        assert await ask(read, write) == "ann"
    async with AsyncExitStack() as stack:
        streams = await stack.enter_async_context(streamablehttp_client(url, auth=AsUser()))
        read, write, _ = streams
        assert await ask(read, write) == "cat"
    async with httpx.AsyncClient(headers={"x-user": "bob"}, timeout=httpx.Timeout(60)) as client:
        async with streamable_http_client(url, http_client=client) as (read, write, _):
            assert await ask(read, write) == "bob"
    async with elsewhere.connect(url) as (read, write, get_id):
        assert await ask(read, write) == "dan"
        assert get_id()


async def read_large_result(url):
    async with streamablehttp_client(url) as (read, write, _), ClientSession(read, write) as session:
        await session.initialize()
        assert len((await session.call_tool("export")).content[0].text) == 2**21


async def main():
    listener = socket.create_server(("127.0.0.1", 0))
    server = uvicorn.Server(uvicorn.Config(mcp.streamable_http_app(), log_level="error"))
    async with anyio.create_task_group() as tasks:
        tasks.start_soon(server.serve, [listener])
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/mcp"
        await converse(url)
        await read_large_result(url)
        server.should_exit = True


anyio.run(main)
