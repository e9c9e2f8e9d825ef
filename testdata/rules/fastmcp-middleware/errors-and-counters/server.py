from fastmcp import FastMCP
from fastmcp.server.middleware import Middleware
from fastmcp.server.middleware.error_handling import ErrorHandlingMiddleware


class Counter(Middleware):
    async def on_message(self, context, call_next):  #~ fastmcp-middleware
        self.seen += 1
        return await call_next(context)


class CallCounter(Middleware):
    async def on_message(self, context, call_next):
        if context.method == "tools/call":
            self.seen += 1
        return await call_next(context)


mcp = FastMCP("tides")
mcp.add_middleware(ErrorHandlingMiddleware())  #~ fastmcp-middleware
mcp.add_middleware(ErrorHandlingMiddleware(transform_errors=False))
