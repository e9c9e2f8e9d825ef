from mcp.server.fastmcp import Context, FastMCP

from .desk import forms, open_account

mcp = FastMCP("bank")


@mcp.tool()
async def enter(ctx: Context) -> str:
    return await open_account(ctx)


@mcp.tool()
async def check(ctx: Context) -> bool:
    return await forms.is_sure(ctx)


@mcp.tool()
async def settle(bills: list[str], ctx: Context) -> None:
    await forms.pay_each(ctx, bills)
