import importlib

from fastmcp import FastMCP

try:
    from mcp.client import Client
except ImportError:
    Client = None

tides = FastMCP("tides")


def on_any_version():
    try:
        module = importlib.import_module("fastmcp.server.auth.providers.bearer")
        return getattr(module, "BearerAuthProvider")
    except ModuleNotFoundError:
        return importlib.import_module("fastmcp.server.auth").JWTVerifier


def only_on_2():
    module = importlib.import_module("fastmcp.server.auth.providers.bearer")  #~ renamed-import
    return getattr(module, "BearerAuthProvider")  #~ renamed-import
