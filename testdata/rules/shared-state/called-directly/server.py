import tables
from mcp.server.fastmcp import FastMCP

tides = FastMCP("tides")
asked = []


@tides.tool(name="height")
def height_at(port: str) -> int:  #~ shared-state
    """The height of the water."""
    asked.append(port)
    return 7


@tides.tool()
def spring(port: str) -> int:  #~ shared-state
    asked.append(port)
    return tables.spring(port)
