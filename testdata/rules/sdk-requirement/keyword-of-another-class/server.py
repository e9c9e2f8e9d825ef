from harbour import Client, Pool
from mcp.server.mcpserver import MCPServer

server = MCPServer("tides", version="1")
pool = Pool(max_sessions=5, client=Client(auth=None))
