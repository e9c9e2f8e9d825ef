# Written by mcp-migrate (format 1), and yours to edit. Parts:
# high_level tool_errors settings
"""What this project relies on in mcp 1.x, on top of mcp 2.x.

The classes keep the SDK's names, so to stop using one, import it from `mcp.server` instead.
"""

from collections.abc import Callable
from typing import Any

import mcp.server
import uvicorn
from mcp import MCPError, types
from mcp.server.lowlevel.server import LifespanResultT
from mcp.server.mcpserver import Context, exceptions
from mcp.server.mcpserver.server import Settings
from mcp.server.streamable_http_manager import DEFAULT_MAX_SESSIONS, DEFAULT_SESSION_IDLE_TIMEOUT
from mcp.server.transport_security import DEFAULT_MAX_REQUEST_BODY_SIZE, TransportSecuritySettings
from starlette.applications import Starlette


class _Settings(Settings[Any]):
    host: str = "127.0.0.1"
    port: int = 8000
    sse_path: str = "/sse"
    message_path: str = "/messages/"
    streamable_http_path: str = "/mcp"
    json_response: bool = False
    stateless_http: bool = False
    event_store: Any = None
    retry_interval: int | None = None
    max_request_body_size: int = DEFAULT_MAX_REQUEST_BODY_SIZE
    session_idle_timeout: float | None = DEFAULT_SESSION_IDLE_TIMEOUT
    max_sessions: int | None = DEFAULT_MAX_SESSIONS
    transport_security: TransportSecuritySettings | None = None

    def model_post_init(self, context: Any, /) -> None:
        # Whether to check the Host header depends on the constructor's host, and not on one that is set later.
        if self.transport_security is None and self.host in ("127.0.0.1", "localhost", "::1"):
            hosts = ["127.0.0.1:*", "localhost:*", "[::1]:*"]
            origins = [f"http://{host}" for host in hosts]
            self.transport_security = TransportSecuritySettings(allowed_hosts=hosts, allowed_origins=origins)

    def app_options(self, *names: str) -> dict[str, Any]:
        security = self.transport_security or TransportSecuritySettings(enable_dns_rebinding_protection=False)
        options = {name: getattr(self, name) for name in (*names, "max_request_body_size")}
        return options | {"transport_security": security}


class MCPServer(mcp.server.MCPServer[LifespanResultT]):
    """`MCPServer`, with the behaviour of 1.x's `FastMCP` that this project relies on."""

    settings: _Settings

    def __init__(self, *args: Any, **options: Any) -> None:
        moved = _Settings.model_fields.keys() - Settings.model_fields.keys()
        transport = {name: options.pop(name) for name in moved & options.keys()}
        super().__init__(*args, **options)
        self.settings = _Settings(**dict(self.settings), **transport)

    async def call_tool(
        self, name: str, arguments: dict[str, Any], context: Context[LifespanResultT, Any] | None = None
    ) -> types.CallToolResult | types.InputRequiredResult:
        """Shows the model the text of any exception in a tool.

        The SDK shows only that of a `ToolError`, so that a crash gives nothing away. To have that,
        raise `ToolError` for what the model should read, and delete this method.
        """
        try:
            return await super().call_tool(name, arguments, context)
        except exceptions.UnexpectedToolError as error:
            cause = error.__cause__ or error
            raise exceptions.ToolError(f"Error executing tool {name}: {cause}") from cause
        except MCPError as error:
            if error.code in (types.URL_ELICITATION_REQUIRED, types.MISSING_REQUIRED_CLIENT_CAPABILITY):
                raise  # for the client to act on, not the model
            raise exceptions.ToolError(f"Error executing tool {name}: {error}") from error

    def sse_app(self, **options: Any) -> Starlette:
        options = self.settings.app_options("sse_path", "message_path") | options
        app = super().sse_app(**options)
        return app

    def streamable_http_app(self, **options: Any) -> Starlette:
        sessions = ("stateless_http", "session_idle_timeout", "max_sessions", "event_store", "retry_interval")
        settings = self.settings.app_options("streamable_http_path", "json_response", *sessions)
        return super().streamable_http_app(**settings | options)

    async def run_sse_async(self, **options: Any) -> None:
        await self._serve_app(self.sse_app, **options)

    async def run_streamable_http_async(self, **options: Any) -> None:
        await self._serve_app(self.streamable_http_app, **options)

    async def _serve_app(self, build: Callable[..., Starlette], **options: Any) -> None:
        host, port = options.pop("host", self.settings.host), options.pop("port", self.settings.port)
        config = uvicorn.Config(build(**options), host=host, port=port, log_level=self.settings.log_level.lower())
        await uvicorn.Server(config).serve()
