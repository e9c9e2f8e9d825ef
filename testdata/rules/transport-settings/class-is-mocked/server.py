from mcp.server.fastmcp import FastMCP


def main():
    FastMCP("tides", port=8123).run("streamable-http")  #~ transport-settings
