import json

from mcp.server.fastmcp import FastMCP

with open("tides.json") as file:
    tides = FastMCP("tides", **json.load(file))  #~ transport-settings

tides.run("streamable-http")
