from mcp.server.fastmcp import FastMCP

__version__ = "1.0"


def build():
    return FastMCP("tides")  #~ missing-version
