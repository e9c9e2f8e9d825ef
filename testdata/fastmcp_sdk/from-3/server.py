from fastmcp import FastMCP
from fastmcp.tools.tool import ToolResult
from fastmcp.tools.tool_transform import ToolTransformConfig
from mcp.types import ToolAnnotations

mcp = FastMCP("harbour")
tides = FastMCP("tides")


@mcp.tool(annotations=ToolAnnotations(readOnlyHint=True))
def ports() -> list:
    """Lists the ports.

    Returns:
        Their names.
    """
    return ["Hull", "Bergen"]


@mcp.tool
def dredge() -> str:
    return "dredged"


@tides.tool
def height(port: str) -> ToolResult:
    """The tide.

    Args:
        port: Its name.

    Returns:
        Metres.
    """
    return ToolResult(content=f"3 at {port}")


mcp.remove_tool("dredge")
mcp.add_tool_transformation("ports", ToolTransformConfig(name="harbours"))
mcp.mount(FastMCP.as_proxy(tides), prefix="sea")
mcp.run()
