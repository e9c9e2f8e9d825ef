import os

import anyio
import uvicorn
from failures import fail
from mcp.server import Server
from mcp.server.stdio import stdio_server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager

harbour = Server("harbour")


@harbour.call_tool()
async def berth(name, arguments):
    return fail(arguments["how"])


@harbour.read_resource()
async def page(uri):
    return fail(uri.host)


@harbour.get_prompt()
async def plan(name, arguments):
    return fail(arguments["how"])


async def main():
    if "PORT" in os.environ:
        sessions = StreamableHTTPSessionManager(harbour, stateless=True, json_response=True)
        config = uvicorn.Config(
            sessions.handle_request, port=int(os.environ["PORT"]), interface="asgi3", lifespan="off"
        )
        async with sessions.run():
            await uvicorn.Server(config).serve()
    else:
        async with stdio_server() as streams:
            await harbour.run(*streams, harbour.create_initialization_options())


anyio.run(main)
