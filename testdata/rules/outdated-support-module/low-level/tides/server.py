from mcp.server import InitializationOptions
from mcp.server.stdio import stdio_server

if __package__:
    from ._mcp_compat import Server  #~ outdated-support-module
else:  # started as a script
    from _mcp_compat import Server

server = Server("inside", "1")


@server.list_prompts()
async def list_prompts():
    return server.request_context.lifespan_context["prompts"]


async def main():
    options = InitializationOptions(server_name="tides", server_version="1", capabilities=server.get_capabilities())
    async with stdio_server() as streams:
        await server.run(*streams, options)
