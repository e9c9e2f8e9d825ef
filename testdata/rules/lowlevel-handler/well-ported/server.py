from mcp import MCPError, types
from mcp.server import Server, ServerRequestContext
from pydantic import BaseModel, ValidationError


class Port(BaseModel):
    name: str


async def list_tools(ctx: ServerRequestContext, params):
    schema = {"type": "object", "required": ["name"]}
    return types.ListToolsResult(tools=[types.Tool(name="height", input_schema=schema)])


async def call_tool(ctx, params):
    try:
        port = Port(**(params.arguments or {}))
    except ValidationError as error:
        return types.CallToolResult(content=[types.TextContent(text=str(error))], is_error=True)
    return types.CallToolResult(content=[types.TextContent(text=port.name)])


async def get_prompt(ctx, params):
    if not params.arguments or "port" not in params.arguments:
        raise MCPError(types.INVALID_PARAMS, "name a port")
    return types.GetPromptResult(description=params.arguments["port"], messages=[])


server = Server("tides", version="1", on_list_tools=list_tools, on_call_tool=call_tool, on_get_prompt=get_prompt)
