from typing import Any

from fastmcp import FastMCP

mcp = FastMCP("tides")


@mcp.tool
async def ports() -> list: ...  #~ fastmcp-result


@mcp.tool
async def notes() -> list[Any]: ...  #~ fastmcp-result


@mcp.tool
async def heights() -> list[float]: ...


@mcp.tool
async def chart() -> bytes: ...  #~ fastmcp-result


@mcp.tool(output_schema={"type": "object"})  #~ fastmcp-result
async def table() -> dict: ...
