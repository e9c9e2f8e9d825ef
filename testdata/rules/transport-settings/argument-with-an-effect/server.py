from mcp.server.fastmcp import FastMCP

from routes import claim_prefix

tides = FastMCP("tides", mount_path=claim_prefix())  #~ transport-settings
tides.run()
