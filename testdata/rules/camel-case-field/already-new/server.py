from mcp.server.mcpserver import MCPServer

mcp = MCPServer("notes")


def failed(result):
    return result.isError  #~ camel-case-field


async def schemas():
    return [tool.inputSchema for tool in await mcp.list_tools()]  #~ camel-case-field
