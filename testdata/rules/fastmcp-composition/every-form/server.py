import asyncio

from fastmcp import FastMCP
from fastmcp.server.openapi import FastMCPOpenAPI, RouteMap
from starlette.applications import Starlette

mcp = FastMCP("harbour")
tides = FastMCP("tides")
berths = FastMCP("berths", lifespan=open_ledger)

mcp.mount(tides, prefix="tides")  #~ fastmcp-composition
mcp.mount("old", tides)  #~ fastmcp-composition
mcp.mount(tides, "far", as_proxy=True)  #~ fastmcp-composition
mcp.mount(tides, "near")
Starlette().mount("/mcp", mcp.http_app())
asyncio.run(mcp.import_server(tides))  #~ fastmcp-composition
remote = FastMCP.as_proxy(backend="charts.py", name="charts")  #~ fastmcp-composition
api = FastMCPOpenAPI(SPEC, client, route_maps=[RouteMap()])  #~ fastmcp-composition
mcp.add_tool_transformation("height", SHORTER)  #~ fastmcp-composition


async def compose():
    await mcp.import_server(berths, prefix="berths")  #~ fastmcp-composition
