async def streams(url, stack, headers):
    from mcp.client.streamable_http import streamablehttp_client  #~ http-client

    read, write, _ = await stack.enter_async_context(streamablehttp_client(url, headers=headers))
    return read, write


def transport(url):
    from mcp.client.streamable_http import streamablehttp_client  #~ http-client

    return streamablehttp_client(url)
