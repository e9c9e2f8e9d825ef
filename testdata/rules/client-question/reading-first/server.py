from pathlib import Path

from mcp.server.fastmcp import Context, FastMCP
from pydantic import BaseModel

mcp = FastMCP("depot")


class Go(BaseModel):
    go: bool


parcels: dict[str, int] = {}


@mcp.tool()
async def scrap(label: str, ctx: Context) -> str:
    if label not in parcels:
        return "unknown"
    reply = await ctx.elicit("Scrap it?", Go)  #~ client-question
    return str(parcels.pop(label)) if reply.action == "accept" else "kept"


@mcp.tool()
async def print_label(path: str, ctx: Context) -> str:
    if Path(path).exists():
        reply = await ctx.elicit("Overwrite?", Go)  #~ client-question
        return reply.action
    return "printed"


@mcp.tool()
async def weigh(ctx: Context) -> str:
    await ctx.info("weighing")
    return (await ctx.elicit("On the scales?", Go)).action  #~ client-question
