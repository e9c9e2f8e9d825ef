from mcp.server import Server

server = Server("tides", version="1")


def prompts():
    return server.request_context.lifespan_context["prompts"]  #~ lowlevel-attribute


@server.list_prompts()
async def list_prompts():
    return prompts()
