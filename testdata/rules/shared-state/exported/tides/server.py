from mcp.server.fastmcp import FastMCP

tides = FastMCP("tides")
PORTS = sorted(name.title() for name in ("brest", "cork"))
globals()["asked"] = asked = []


@tides.tool()
def height() -> None:  #~ shared-state
    asked.append("height")


@tides.tool()
def wind() -> None:  #~ shared-state
    asked.append("wind")


@tides.tool()
def ports() -> str:
    return ", ".join(PORTS)
