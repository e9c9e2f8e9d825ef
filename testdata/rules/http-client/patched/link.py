from datetime import timedelta

from mcp import ClientSession
from mcp.client.streamable_http import streamablehttp_client  #~ http-client


async def names(url, key):
    async with streamablehttp_client(url, headers={"X-Key": key}, timeout=timedelta(minutes=1)) as (read, write, _):
        async with ClientSession(read, write) as session:
            return await session.list_tools()
