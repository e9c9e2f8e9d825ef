from mcp import McpError
from mcp.server.fastmcp import FastMCP
from mcp.types import INVALID_PARAMS, ErrorData

tides = FastMCP("tides")


class UnknownHarbour(LookupError):
    pass


def checked(days):
    if days < 1:
        raise ValueError("days must be 1 or more")  #~ hidden-exception
    return days


@tides.tool()
def table(harbour: str, days: int) -> int:
    if not harbour:
        raise McpError(ErrorData(code=INVALID_PARAMS, message="name a harbour"))  #~ hidden-exception
    if harbour == "Atlantis":
        raise UnknownHarbour(f"no harbour {harbour}")  #~ hidden-exception
    return checked(days)


@tides.tool()
def forgiving(days: int) -> str:
    try:
        raise ValueError("caught here")
    except ValueError as error:
        return str(error)


@tides.resource("tides://{harbour}")
def page(harbour: str) -> str:
    raise FileNotFoundError(f"no page for {harbour}")  #~ hidden-exception


@tides.prompt()
def plan(harbour: str) -> str:
    raise ValueError("no plan yet")  #~ hidden-exception
