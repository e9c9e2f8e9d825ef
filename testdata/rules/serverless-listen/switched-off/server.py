from mangum import Mangum
from mcp.server import MCPServer

tides = MCPServer("tides", subscriptions=False)
entry = Mangum(tides.streamable_http_app(host="0.0.0.0"))
