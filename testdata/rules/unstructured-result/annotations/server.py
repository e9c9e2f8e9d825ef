from typing import Annotated, Optional, Union

from mcp.server.fastmcp import FastMCP, Image
from mcp.types import ImageContent, TextContent

tides = FastMCP("tides")
Reading = Union[float, TextContent]


class Caption(TextContent):
    pass


@tides.tool()
async def now() -> str | TextContent:  #~ unstructured-result
    return "high"


@tides.tool(name="week")
async def this_week() -> "list[Reading]":  #~ unstructured-result
    return [7.0]


@tides.tool()
async def captioned() -> Annotated[tuple[int, Caption], "a height and its words"]:  #~ unstructured-result
    return 7, Caption(type="text", text="seven")


@tides.tool()
async def only_blocks() -> Optional[tuple[TextContent | ImageContent, ...]]:
    return None


@tides.tool()
async def by_port() -> dict[str, TextContent] | str:
    return "none"


@tides.tool()
async def with_helper() -> str | TextContent | Image:
    return "none"


@tides.tool(structured_output=False)
async def as_text() -> str | TextContent:
    return "low"
