from __future__ import annotations

import functools

from consent import Clerk, Sure
from mcp.server.fastmcp import Context, FastMCP

mcp = FastMCP("shop", log_level="ERROR")
clerk = Clerk("yes")
sold: list[str] = []


def shouting(tool):
    @functools.wraps(tool)
    async def wrapper(*args, **kwargs):
        return (await tool(*args, **kwargs)).upper()

    return wrapper


@mcp.tool()
@shouting
async def sell(item: str, ctx: Context) -> str:
    try:
        agreed = await clerk.confirm(ctx, f"Sell {item}")
    except Exception:
        return "could not ask"
    if agreed:
        sold.append(item)
    return f"sold {len(sold)}"


@mcp.tool()
async def unlock(ctx: Context) -> int:
    return await clerk.insist(ctx)


@mcp.tool()
async def bargain(item: str, ctx: Context) -> str:
    return "bargain: " + await sell(item, ctx)


@mcp.prompt()
async def pitch(ctx: Context) -> str:
    return "buy" if await clerk.confirm(ctx, "Pitch") else "browse"


class Till:
    def __init__(self) -> None:
        self.name = "front"
        mcp.add_tool(self.close)

    async def close(self, how: str, ctx: Context) -> str:
        match how:
            case "now":
                reply = await ctx.elicit(f"Close {self.name}?", Sure)
                return reply.action
            case _:
                return "later"


Till()
