import logging

from mcp.server.fastmcp import FastMCP

tides = FastMCP("tides")
log = logging.getLogger(__name__)


@tides.tool()
async def greet(port: str) -> str:
    log.info("greeting %s", port)
    return f"Hello, {port.title()}"


@tides.tool()
async def table(path: str) -> str:
    try:
        return open(path).read()
    except Exception as error:
        return f"Sorry: {error}"


tides.run()
