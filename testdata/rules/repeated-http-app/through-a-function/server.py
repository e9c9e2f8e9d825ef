from mcp.server.mcpserver import MCPServer

tides = MCPServer("tides")


def build():
    return tides.streamable_http_app()


app = build()
app.mount("/old", build())  #~ repeated-http-app
