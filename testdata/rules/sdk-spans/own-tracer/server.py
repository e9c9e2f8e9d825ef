from mcp.server.fastmcp import FastMCP
from opentelemetry.trace import get_tracer, set_tracer_provider

from telemetry import provider

set_tracer_provider(provider)  #~ sdk-spans
tracer = get_tracer("tides")
tides = FastMCP("tides")


@tides.tool()
async def height() -> int:
    return 7
