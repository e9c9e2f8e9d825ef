from mcp.server.mcpserver import MCPServer

server = MCPServer("tides", version="1")
server.run("streamable-http", max_sessions=5)
