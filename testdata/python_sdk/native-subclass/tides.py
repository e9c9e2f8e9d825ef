from __future__ import annotations

import os

from mcp.server.fastmcp import FastMCP

options = dict(pair.split("=") for pair in ["streamable_http_path=/rpc", "stateless_http=false"])
mcp = FastMCP("tides", port=os.environ["PORT"], **options)


@mcp.tool()
async def settings() -> str:
    return f"{mcp.settings.stateless_http} {mcp.settings.host} {mcp.settings.debug}"
