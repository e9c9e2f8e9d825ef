from typing import Annotated, Any, Dict, List

from mcp.server.fastmcp import FastMCP

tides = FastMCP("tides")
Table = Dict[str, float]


@tides.tool()
async def now() -> Dict[str, Any]:  #~ unwrapped-result
    return {"height": 7}


@tides.tool()
async def today() -> Table:  #~ unwrapped-result
    return {"noon": 7.0}


@tides.tool()
async def bare() -> dict[str, Any]:
    return {"height": 7}


@tides.tool()
async def by_hour() -> Dict[int, List[float]]:
    return {12: [7.0]}


@tides.tool(structured_output=False)
async def as_text() -> Dict[str, Any]:
    return {"height": 7}


@tides.tool()
async def described() -> Annotated[Dict[str, int], "heights"]:  #~ unwrapped-result
    return {}
