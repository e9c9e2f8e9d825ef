from mcp.server.fastmcp import Context

from state import Harbour


def berths(ctx: Context) -> int:
    harbour = ctx.request_context.lifespan_context  #~ new-type-error
    return harbour.berths


def harbour(ctx: Context | None) -> Harbour:
    assert ctx
    return ctx.request_context.lifespan_context  #~ new-type-error


def port(ctx: Context) -> str:
    return ctx.request_context.lifespan_context["port"]


def untyped(ctx):
    return ctx.request_context.lifespan_context.berths
