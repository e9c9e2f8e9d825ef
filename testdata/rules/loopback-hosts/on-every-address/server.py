import os

import uvicorn
from mcp.server import MCPServer
from mcp.server.transport_security import TransportSecuritySettings

tides = MCPServer("tides")
HOST = os.environ.get("HOST", "0.0.0.0")
LOCAL = TransportSecuritySettings(allowed_hosts=["localhost:*", "[::1]:*"])
PUBLIC = TransportSecuritySettings(allowed_hosts=["tides.example"])


def serve(kind):
    if kind == "default":
        uvicorn.run(tides.streamable_http_app(), host=HOST)  #~ loopback-hosts
    elif kind == "told":
        uvicorn.run(tides.streamable_http_app(host=HOST), host=HOST)
    elif kind == "listed":
        uvicorn.run(tides.streamable_http_app(transport_security=PUBLIC), host=HOST)
    elif kind == "local list":
        tides.run("streamable-http", host=HOST, transport_security=LOCAL)  #~ loopback-hosts
    else:
        tides.run("streamable-http")
