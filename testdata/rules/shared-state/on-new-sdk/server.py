import seagauge
from mcp.server import MCPServer

tides = MCPServer("tides")
gauge = seagauge.Gauge()
asked = []


@tides.tool()
def level() -> float:
    return gauge.read()


@tides.tool()
def note(port: str) -> None:  #~ shared-state
    asked.append(port)
