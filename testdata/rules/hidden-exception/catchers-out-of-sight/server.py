import contextlib

from mcp.server.fastmcp import FastMCP

tides = FastMCP("tides")


class ToolError(Exception):
    pass


@tides.tool()
def drain(leniently: bool) -> str:
    with contextlib.suppress(*[ValueError] * leniently):
        raise ValueError("the dock is dry")  #~ hidden-exception
    raise ToolError("this class is not the SDK's")  #~ hidden-exception


tides.run()
