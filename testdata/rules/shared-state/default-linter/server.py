import time

from mcp.server.fastmcp import FastMCP

tides = FastMCP("tides")
readings = []


@tides.tool()
def record(height: float) -> None:  #~ shared-state
    readings.append(height)


def settle() -> None:  #~ shared-state
    time.sleep(1)
    readings.clear()


tides.add_tool(settle)
tides.run()
