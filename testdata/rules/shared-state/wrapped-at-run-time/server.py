import functools

from mcp.server.fastmcp import FastMCP

import tools

tides = FastMCP("tides")


def expose(function):
    @tides.tool()
    @functools.wraps(function)
    def wrapper(**arguments):  #~ shared-state
        return function(**arguments)


for name in tools.NAMES:
    expose(getattr(tools, name))
