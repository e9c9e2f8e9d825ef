try:
    from fastmcp import FastMCP
except ImportError:
    from mcp.server.fastmcp import FastMCP  #~ renamed-import

tides = FastMCP("tides", "Ask for a harbour first.", mask_error_details=True)
