from mcp.server.fastmcp import FastMCP

tides = FastMCP("tides")


@tides.resource("https://Tides.example")  #~ resource-uri
async def site() -> str:
    return "tides"


@tides.resource("tides://ports/le havre")  #~ resource-uri
async def port() -> str:
    return "Le Havre"


@tides.resource("tides://Ports")
async def ports() -> str:
    return "Brest"
