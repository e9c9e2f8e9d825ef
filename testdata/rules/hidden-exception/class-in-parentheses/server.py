from mcp.server.fastmcp import FastMCP

tides = FastMCP("tides")


@tides.tool()
async def drain() -> None:
    raise(ValueError)("the sea stays")  #~ hidden-exception


tides.run()
