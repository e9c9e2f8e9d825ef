from mcp.server import MCPServer

app = MCPServer("tides").streamable_http_app()  #~ loopback-hosts
