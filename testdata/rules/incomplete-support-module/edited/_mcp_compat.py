# Written by mcp-migrate (format 1), and yours to edit. Parts:
# request_ctx
"""What this project relies on in mcp 1.x, on top of mcp 2.x.

The classes keep the SDK's names, so to stop using one, import it from `mcp.server` instead.
"""

from contextvars import ContextVar
from typing import Any

from mcp.server import ServerRequestContext

request_ctx: ContextVar[ServerRequestContext[Any, Any]] = ContextVar("request")
