from mcp.server.mcpserver import MCPServer
from starlette.applications import Starlette

tides, winds = MCPServer("tides"), MCPServer("winds")
app = Starlette(lifespan=lambda _: tides.session_manager.run())

for prefix in ("/tides", "/marees"):
    app.mount(prefix, tides.streamable_http_app())  #~ repeated-http-app

for server in (winds,):
    app.mount(f"/{server.name}", server.streamable_http_app())
