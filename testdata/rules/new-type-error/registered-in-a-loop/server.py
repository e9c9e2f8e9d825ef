from mcp.server.fastmcp import FastMCP

tides = FastMCP("tides")


async def ports() -> None: ...
async def winds() -> None: ...
async def height(port: str) -> None: ...


for tool in (ports, height):  #~ new-type-error
    tides.tool()(tool)

for prompt in (ports, winds):
    tides.prompt()(prompt)
