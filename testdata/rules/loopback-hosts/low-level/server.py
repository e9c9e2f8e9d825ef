import uvicorn
from mcp.server import Server

app = Server("tides").streamable_http_app()  #~ loopback-hosts


def serve(address):
    uvicorn.run(app, host=address)


serve("192.0.2.7")
