from mcp.server import Server


def build():
    server = Server("tides", version="1")

    @server.list_tools()  #~ lowlevel-decorator
    async def list_tools():
        return []

    return server
