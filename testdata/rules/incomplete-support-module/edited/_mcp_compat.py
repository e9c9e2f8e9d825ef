# Written by mcp-migrate (format 1), and yours to edit. Parts:
# streamablehttp_client
"""What this project relies on in mcp 1.x, on top of mcp 2.x.

The classes keep the SDK's names, so to stop using one, import it from `mcp.server` instead.
"""

import functools
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from datetime import timedelta
from typing import Any

import httpx2
from mcp.client.streamable_http import streamable_http_client


@asynccontextmanager
async def streamablehttp_client(
    url: str,
    headers: dict[str, str] | None = None,
    timeout: float | timedelta | None = 30,
    sse_read_timeout: float | timedelta | None = 600,
    terminate_on_close: bool = True,
    httpx_client_factory: Callable[..., httpx2.AsyncClient] | None = None,
    auth: httpx2.Auth | None = None,
) -> AsyncIterator[tuple[Any, Any, Callable[[], str | None]]]:
    """`streamable_http_client` with an HTTP client of its own, and a third item that gives the session's id."""
    session_id: str | None = None

    async def note_session(response: httpx2.Response) -> None:
        nonlocal session_id
        session_id = response.headers.get("mcp-session-id", session_id)

    usual, read = (it.total_seconds() if isinstance(it, timedelta) else it for it in (timeout, sse_read_timeout))
    factory = httpx_client_factory or functools.partial(httpx2.AsyncClient, follow_redirects=True)
    async with factory(headers=headers, timeout=httpx2.Timeout(usual, read=read), auth=auth) as client:
        client.event_hooks["response"].append(note_session)
        async with streamable_http_client(url, http_client=client, terminate_on_close=terminate_on_close) as streams:
            yield streams[0], streams[1], lambda: session_id
