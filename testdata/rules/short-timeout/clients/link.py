import httpx2
from mcp.client.streamable_http import streamable_http_client

WEATHER = httpx2.AsyncClient()


def signed(key):
    return httpx2.AsyncClient(headers={"X-Key": key})  #~ short-timeout


def hasty(url, key):
    return streamable_http_client(url, http_client=signed(key))


def patient(url):
    return streamable_http_client(url, http_client=httpx2.AsyncClient(timeout=None))


def set_later(url):
    http = httpx2.AsyncClient()
    http.timeout = httpx2.Timeout(60)
    return streamable_http_client(url, http_client=http)
