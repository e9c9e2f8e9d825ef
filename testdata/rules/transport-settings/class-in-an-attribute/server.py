from mcp.server.fastmcp import FastMCP


class Harbour:
    kind = FastMCP

    def serve(self):
        self.kind("tides", port=8123).run("streamable-http")  #~ transport-settings
