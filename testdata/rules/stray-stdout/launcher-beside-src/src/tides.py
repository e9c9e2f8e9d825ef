from mcp.server.fastmcp import FastMCP

tides = FastMCP("tides")


def serve():
    tides.run()
