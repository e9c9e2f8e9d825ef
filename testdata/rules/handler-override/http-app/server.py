from mcp.server.fastmcp import FastMCP

from audit import Audit


class Audited(FastMCP):
    def streamable_http_app(self):  #~ handler-override
        app = super().streamable_http_app()
        app.add_middleware(Audit)
        return app


Audited("tides").run("streamable-http")
