from mcp import McpError
from mcp.server.fastmcp import FastMCP
from mcp.types import INVALID_PARAMS, ErrorData

tides = FastMCP("tides")


@tides.tool()
def table(harbour: str, days: int) -> int:
    if not harbour:
        raise McpError(ErrorData(code=INVALID_PARAMS, message="name a harbour"))  #~ hidden-exception
    if days < 1:
        raise (ValueError)("days must be 1 or more")  #~ hidden-exception
    return days


@tides.resource("tides://{harbour}")
def page(harbour: str) -> str:
    raise FileNotFoundError(f"no page for {harbour}")  #~ hidden-exception


@tides.prompt()
def plan(harbour: str) -> str:
    raise ValueError("no plan yet")  #~ hidden-exception


tides.run()
