import registry
from mcp.server.fastmcp import FastMCP

tides = FastMCP("tides")


def start(server):
    server.settings.port = 8123  #~ transport-settings
    server.run("streamable-http")


def connect(database):
    return database.settings.host


registry.on_start(start)
