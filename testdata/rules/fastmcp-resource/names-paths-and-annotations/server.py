from fastmcp import FastMCP

mcp = FastMCP("harbour")
tides = FastMCP("tides")
mcp.mount(tides, "sea")


@tides.resource("tides://today")
async def today() -> str: ...  #~ fastmcp-resource


@mcp.resource("charts://{path*}")  #~ fastmcp-resource
async def chart(path: str) -> str: ...


@mcp.resource("ports://{name}", annotations={"audience": ["user"]})
async def port(name: str) -> str: ...


@mcp.resource("ports://all", annotations={"readOnlyHint": True})  #~ fastmcp-resource
async def ports() -> str: ...
