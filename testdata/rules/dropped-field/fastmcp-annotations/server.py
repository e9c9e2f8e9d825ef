from fastmcp import FastMCP

tides = FastMCP("tides")


@tides.tool(
    annotations={
        "readOnlyHint": True,
        "icon": "wave",  #~ dropped-field
    }
)
async def height() -> float:
    return 7.0
