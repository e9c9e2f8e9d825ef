import vault
from httpx_ntlm import HttpNtlmAuth
from mcp.client.sse import sse_client
from mcp.client.streamable_http import streamablehttp_client


async def intranet(url, user, secret):
    login = HttpNtlmAuth(user, secret)
    async with streamablehttp_client(url, auth=login) as (read, write, _):  #~ httpx-object
        return read, write


def others(url, settings):
    return [
        sse_client(url, auth=vault.Signer()),  #~ httpx-object
        sse_client(url, auth=settings.auth),  #~ httpx-object
        sse_client(url, auth=("user", "word")),
        sse_client(url, auth=None),
    ]
