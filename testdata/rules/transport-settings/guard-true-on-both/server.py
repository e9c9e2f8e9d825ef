try:
    from mcp.server.mcpserver import MCPServer
except ImportError:
    from mcp.server.fastmcp import FastMCP as MCPServer

mcp = MCPServer("atlas")
if hasattr(mcp, "settings"):
    mcp.settings.port = 9000  #~ transport-settings
if hasattr(mcp.settings, "host"):
    mcp.settings.host = "::1"
