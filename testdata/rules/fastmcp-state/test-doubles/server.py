from fastmcp import Context, FastMCP

mcp = FastMCP("tides")


async def berth(ctx: Context) -> str:
    ctx.set_state("asked", True)  #~ fastmcp-state
    return ctx.get_state("crew")  #~ fastmcp-state
