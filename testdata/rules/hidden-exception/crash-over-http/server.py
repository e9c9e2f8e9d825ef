from pathlib import Path

from mcp.server.fastmcp import FastMCP

tides = FastMCP("tides")


@tides.tool()
async def table() -> str:
    return Path("/srv/tides/table.txt").read_text()


tides.run("streamable-http")
