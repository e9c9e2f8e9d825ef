try:
    from mcp.server import Server
    from mcp.server.stdio import stdio_server
except ImportError:
    Server = None


def build():
    server = Server("tides", version="1")

    @server.list_tools()  #~ lowlevel-decorator
    async def list_tools():
        return []

    @server.call_tool()  #~ lowlevel-decorator
    async def never_called(port):
        return []

    @server.call_tool()  #~ lowlevel-decorator
    async def call_tool(name, arguments):
        return []

    return server, stdio_server()
