from mcp.types import Tool

TIDE = Tool(name="tide", inputSchema={"type": "object"})
