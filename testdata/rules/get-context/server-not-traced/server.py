import plugins
from mcp.server.fastmcp import FastMCP

tides = FastMCP("tides")


def whose_request(server):
    return server.get_context().request_id  #~ get-context


plugins.register(whose_request)
