import os

from fastmcp import FastMCP

mcp = FastMCP("tides", host=os.getenv("HOST"), port=int(os.getenv("PORT", "80")))  #~ transport-settings
print(mcp.settings.port)  #~ transport-settings
