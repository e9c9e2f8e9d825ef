from mcp import types
from mcp.server import Server, ServerRequestContext

PORT = {"type": "object", "required": ["port"]}


async def list_tools(ctx: ServerRequestContext, params):
    height = types.Tool(name="height", input_schema=PORT)
    ports = types.Tool(name="ports", input_schema={})  #~ lowlevel-handler
    return types.ListToolsResult(tools=[height, ports])


async def call_tool(ctx, params):  #~ lowlevel-handler
    if params.name != "height":
        raise ValueError("no such tool")  #~ hidden-exception
    port = params.arguments["port"]  #~ lowlevel-handler
    return [types.TextContent(text=port)]  #~ lowlevel-handler


async def get_prompt(name: str, arguments):  #~ lowlevel-handler
    return types.GetPromptResult(messages=[])


async def list_prompts():  #~ lowlevel-handler
    return types.ListPromptsResult(prompts=[])


server = Server("tides", version="1", on_list_tools=list_tools, on_call_tool=call_tool, on_get_prompt=get_prompt)
server.add_request_handler("prompts/list", types.PaginatedRequestParams, list_prompts)
