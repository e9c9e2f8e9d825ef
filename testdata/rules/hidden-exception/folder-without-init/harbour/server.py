from mcp.server.fastmcp import FastMCP

from .charts import depth

tides = FastMCP("tides")


@tides.tool()
async def sound(port: str) -> float:
    return depth(port) / len(port)


tides.run("streamable-http")
