from contextlib import asynccontextmanager

from mcp.server.fastmcp import FastMCP
from starlette.applications import Starlette

tides = FastMCP("tides", stateless_http=True)
winds = FastMCP("winds")


@asynccontextmanager
async def running(app):
    async with tides.session_manager.run(), winds.session_manager.run():
        yield


def build(public):
    app = Starlette(lifespan=running)
    app.mount("/tides", tides.streamable_http_app())
    app.mount("/marees", tides.streamable_http_app())  #~ repeated-http-app
    if public:
        app.mount("/winds", winds.streamable_http_app())
    else:
        app.mount("/private/winds", winds.streamable_http_app())
    return app
