from mcp.client.sse import sse_client
from mcp.client.stdio import stdio_client
from mcp.client.streamable_http import streamable_http_client


def transport(kind, target):
    if kind == "http":
        return streamable_http_client(target)  #~ event-size-limit
    if kind == "sse":
        return sse_client(target)  #~ event-size-limit
    return stdio_client(target)
