from functools import partial

from mcp.server.fastmcp import FastMCP

make = partial(FastMCP, "tides", "Ask for a port.", port=8123)  #~ transport-settings
make().run("streamable-http")
