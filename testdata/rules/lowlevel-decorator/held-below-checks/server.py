from mcp.server import Server
from mcp.server.stdio import stdio_server

server = Server("tides", version="1")
transport = stdio_server()


@server.list_tools()  #~ lowlevel-decorator
async def list_tools():
    return []


@server.call_tool()  #~ lowlevel-decorator
async def call_tool(name, arguments):
    return []
