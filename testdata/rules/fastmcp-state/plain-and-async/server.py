from fastmcp import Context, FastMCP
from fastmcp.server.dependencies import get_context
from fastmcp.server.middleware import Middleware

mcp = FastMCP("tides")


class Identify(Middleware):
    async def on_call_tool(self, context, call_next):
        context.fastmcp_context.set_state("crew", object())  #~ fastmcp-state
        return await call_next(context)


def crew():
    return get_context().get_state("crew")  #~ fastmcp-state


@mcp.tool
async def berth(ctx: Context) -> str:
    engine.get_state("crew")
    return ctx.get_state("crew").berth  #~ fastmcp-state
