from http import HTTPStatus

from mcp.server.fastmcp import FastMCP

mcp = FastMCP("atlas")


def is_public(method):
    return method in ("initialize", "tools/list")  #~ method-allowlist


def status(method, token):
    return HTTPStatus.OK if token or is_public(method) else HTTPStatus.UNAUTHORIZED
