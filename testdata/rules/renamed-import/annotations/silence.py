from mcp import types
from mcp.server import Server

from server import tides


def silence(server: Server) -> None:
    del server.request_handlers[types.PingRequest]


silence(tides)
