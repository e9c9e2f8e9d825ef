from fastmcp import FastMCP

mcp = FastMCP("tides")


@mcp.tool
async def height(port: str) -> float:  #~ fastmcp-description
    """The tide at a port.

    Args:
        port: Its name.

    Returns:
        Metres.
    """


@mcp.tool(tags={"list"})
async def ports() -> str:  #~ fastmcp-description
    """The ports.

    Note:
        From north to south.
    """


@mcp.tool
async def depth(port: str) -> float:
    """The depth at a port.

    Args:
        port: Its name.
    """


@mcp.tool(description="Metres a second")
async def current() -> float:
    """The current.

    Returns:
        Its speed.
    """
