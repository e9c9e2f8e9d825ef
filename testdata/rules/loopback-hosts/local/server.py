import uvicorn
from mcp.server import MCPServer

uvicorn.run(MCPServer("tides").streamable_http_app(), host="127.0.0.1")
