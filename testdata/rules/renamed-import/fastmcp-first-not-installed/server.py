try:
    from fastmcp import FastMCP
except ImportError:
    from mcp.server.fastmcp import FastMCP  #~ renamed-import

tides = FastMCP("tides", "Ask for a harbour first.")  #~ constructor-arguments
