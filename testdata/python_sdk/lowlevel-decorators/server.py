import anyio
from mcp import McpError, types
from mcp.server import NotificationOptions, Server
from mcp.server.lowlevel.helper_types import ReadResourceContents
from mcp.server.models import InitializationOptions
from mcp.server.stdio import stdio_server

server = Server("internal-name", None, "Never shown.")
COUNT = {"type": "object", "properties": {"count": {"type": "integer"}}, "required": ["count"]}


def text(words):
    return types.TextContent(type="text", text=words)


@server.list_tools()
async def list_tools():
    return [
        types.Tool(name="counted", inputSchema=COUNT, outputSchema=COUNT),
        types.Tool(name="untyped", inputSchema={}),
        types.Tool(name="loose", inputSchema={"properties": {"a": True}}, outputSchema={"required": ["count"]}),
    ]


@server.call_tool()
async def call_tool(name, arguments):
    match arguments.get("shape"):
        case "dict":
            return {"count": arguments.get("answer", 1)}
        case "pair":
            return [text("two")], {"count": 2}
        case "generator":
            return (text(word) for word in ("a", "b"))
        case "wire":
            return [{"type": "text", "text": "plain"}]
        case "result":
            return types.CallToolResult(content=[text("mine")], isError=True)
        case "none":
            return None
        case "crash":
            raise KeyError(name)
        case "protocol":
            raise McpError(types.ErrorData(code=-32602, message="not today"))
    return [text(f"{name} {arguments} {server.request_context.request_id is not None}")]


@server.list_resources()
async def list_resources(request: types.ListResourcesRequest):
    if request.params and request.params.cursor:
        return types.ListResourcesResult(resources=[types.Resource(name="site", uri="https://Example.com")])
    return types.ListResourcesResult(resources=[types.Resource(name="text", uri="note://text")], nextCursor="2")


@server.list_resource_templates()
async def list_resource_templates():
    return [types.ResourceTemplate(name="note", uriTemplate="note://{name}")]


@server.read_resource()
async def read_resource(uri):
    match uri.host:
        case "text" | "example.com":
            return f"{uri.scheme} {uri}"
        case "bytes":
            return b"\x00\xff"
        case "several":
            return [ReadResourceContents("# Hi", "text/markdown", {"a": 1}), ReadResourceContents(b"1", None)]
    raise ValueError(f"no note at {uri}")


@server.list_prompts()
async def list_prompts():
    return [types.Prompt(name="greet")]


@server.get_prompt()
async def get_prompt(name, arguments):
    if name != "greet":
        raise McpError(types.ErrorData(code=-32602, message=f"no prompt {name}"))
    return types.GetPromptResult(messages=[types.PromptMessage(role="user", content=text(f"Hello {arguments}"))])


@server.completion()
async def complete(reference, argument, context):
    return types.Completion(values=[argument.value + "lo"]) if argument.value else None


async def main():
    options = InitializationOptions(
        server_name="notes",
        server_version="3.1",
        instructions="Read before you write.",
        capabilities=server.get_capabilities(NotificationOptions(), {}),
    )
    async with stdio_server() as (read, write):
        await server.run(read, write, options, stateless=False)


anyio.run(main)
