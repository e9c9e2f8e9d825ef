import sys

from mcp.server.fastmcp import FastMCP

NAME = ("tides",)
ABOUT = ("tides", "Ask for a harbour first.")

named = FastMCP(*NAME)
described = FastMCP(*ABOUT)  #~ constructor-arguments
given = FastMCP(*sys.argv[1:])  #~ constructor-arguments
