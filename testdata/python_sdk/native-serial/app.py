import asyncio
import threading

from mcp.server.fastmcp import FastMCP

tides = FastMCP("tides")


def where() -> str:
    asyncio.get_running_loop()
    return threading.current_thread().name


def has_request() -> bool:
    return tides.get_context().request_id is not None
