import json

from mcp.server.fastmcp import FastMCP
from mcp.types import CallToolResult, TextContent, Tool

mcp = FastMCP("atlas")
ROWS = [{"name": "zoom", "inputSchema": {"type": "object", "x-unit": "km"}, "shelf": 3}]  #~ dropped-field
TOOLS = [Tool(**row) for row in ROWS]
PAN = Tool.model_validate({"name": "pan", "inputSchema": {}, "annotations": {"cost": 2}})  #~ dropped-field
SAVED = [Tool(**row) for row in json.loads(open("tools.json").read())]  #~ dropped-field


def text(words, **more):
    return TextContent(type="text", text=words, **more)


@mcp.tool(annotations={"readOnlyHint": True, "team": "maps"})  #~ dropped-field
async def locate():
    return text("here", scale=5)  #~ dropped-field


@mcp.tool()
async def measure():
    return CallToolResult(content=[{"type": "text", "text": "3", "unit": "km"}])  #~ dropped-field


def copied():
    row = {"name": "copy", "inputSchema": {}, "handler": print}
    row.pop("handler")
    return Tool(**row)
