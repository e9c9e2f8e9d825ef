import mcp.server
from mcp.server.fastmcp import Image  #~ renamed-import

tides: mcp.server.Server = mcp.server.Server("tides", version="1")


def picture() -> Image: ...
