import os
from typing import Any

from mcp.server.fastmcp import FastMCP
import charts

tides = FastMCP(
    "tides",
    flavour="salt",  # ignored by the SDK
    host="0.0.0.0",
)


@tides.tool()
async def depth(port: str) -> Any:
    return charts.depth(os.environ[port])


tides.run("streamable-http")
