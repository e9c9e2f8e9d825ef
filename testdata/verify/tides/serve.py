import os
from pathlib import Path

from mcp.server.fastmcp import FastMCP

mcp = FastMCP("tides", port=int(os.environ["TIDES_PORT"]), streamable_http_path="/tides/mcp")
lookups = []


@mcp.tool()
async def height(harbour: str) -> str:
    """Give the height of the tide."""
    if harbour != "Brest":
        raise ValueError(f"there is no gauge at {harbour}")
    lookups.append(harbour)
    return f"6 m, lookup {len(lookups)}, from {Path(__file__).parent}"


@mcp.tool()
async def almanac() -> str:
    """Read this year's tables."""
    return Path("/absent", os.environ["TIDES_ARCHIVE"]).read_text()


if __name__ == "__main__":
    mcp.run("streamable-http")
