from contextlib import asynccontextmanager

from mcp.server.mcpserver import MCPServer
from starlette.applications import Starlette
from starlette.routing import Mount

tides = MCPServer("tides")
old, new = tides.streamable_http_app(), tides.streamable_http_app()


@asynccontextmanager
async def running(app):
    async with old.router.lifespan_context(app), new.router.lifespan_context(app):
        yield


app = Starlette(routes=[Mount("/v1", old), Mount("/v2", new)], lifespan=running)
