from mcp.server import Server

server = Server("tides", version="1")


@server.list_prompts()
async def list_prompts():
    context = server.request_context  #~ lowlevel-attribute
    return context.lifespan_context["prompts"]
