from fastmcp import FastMCP

mcp = FastMCP("tides")


@mcp.tool(task=True)  #~ fastmcp-task
async def survey() -> str: ...


@mcp.tool(task=False)
async def height() -> str: ...
