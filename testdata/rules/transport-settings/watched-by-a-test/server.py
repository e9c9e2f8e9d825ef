from mcp.server.fastmcp import FastMCP

tides = FastMCP("tides")


def main(port):
    tides.settings.port = port  #~ transport-settings
    tides.run("sse")
