from mcp import types
from mcp.types import CallToolResult, ToolAnnotations

HINTS = ToolAnnotations(readOnlyHint=True)  #~ camel-case-keyword


def listed():
    return types.Tool(name="tide", inputSchema={"type": "object"}, annotations=HINTS)


def failed(report):
    report(isError=True)
    return CallToolResult(content=[], isError=True)
