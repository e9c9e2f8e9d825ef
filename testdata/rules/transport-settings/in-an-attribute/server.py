from typing import Literal

from mcp.server.fastmcp import FastMCP


class Harbour:
    def __init__(self, port: int):
        self.mcp = FastMCP(
            "tides",
            # The proxy expects this one.
            port=port,  #~ transport-settings
        )

    def serve(self, transport: Literal["stdio", "sse", "streamable-http"]):
        self.mcp.run(transport)
