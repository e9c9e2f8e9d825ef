# Written by mcp-migrate (format 1), and yours to edit. Parts:
# low_level list_prompts identity request_ctx
"""What this project relies on in mcp 1.x, on top of mcp 2.x.

The classes keep the SDK's names, so to stop using one, import it from `mcp.server` instead.
"""

import functools
import importlib.metadata
import inspect
from collections.abc import Awaitable, Callable
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, TypeVar, get_type_hints

import mcp.server
from mcp import MCPError, types
from mcp.server import InitializationOptions, ServerRequestContext
from mcp.server.lowlevel.server import LifespanResultT

_Function = TypeVar("_Function", bound=Callable[..., Any])

request_ctx: ContextVar[ServerRequestContext[Any, Any]] = ContextVar("request_ctx")


class Server(mcp.server.Server[LifespanResultT]):
    """The low-level server, with the members of its 1.x namesake that this project uses."""

    def __init__(self, name: str, version: str | None = None, instructions: str | None = None, **options: Any) -> None:
        version = version or importlib.metadata.version("mcp")
        super().__init__(name, version=version, instructions=instructions, **options)

    @property
    def request_context(self) -> ServerRequestContext[LifespanResultT, Any]:
        """The request being answered. Raises `LookupError` outside of one."""
        return request_ctx.get()

    def list_prompts(self) -> Callable[[_Function], _Function]:
        async def respond(function: Any, request: types.ListPromptsRequest) -> types.Result:
            result = await _call_listing(function, request)
            return result if isinstance(result, types.Result) else types.ListPromptsResult(prompts=result)

        return _decorator(self, types.ListPromptsRequest, respond)

    async def run(
        self,
        read_stream: Any,
        write_stream: Any,
        initialization_options: InitializationOptions,
        raise_exceptions: bool = False,
    ) -> None:
        """2026-07-28 clients skip `initialize`, and are told the server's own attributes in place of the options."""
        options = initialization_options
        self.name, self.version, self.instructions = options.server_name, options.server_version, options.instructions
        self.website_url, self.icons = options.website_url, options.icons
        await super().run(read_stream, write_stream, options, raise_exceptions)


@dataclass
class _Handler:
    """A 1.x handler, which takes the whole request, in the form that 2.x calls."""

    kind: type[Any]
    respond: Callable[[Any], Awaitable[Any]]

    def add_to(self, server: Server[Any]) -> None:
        server.add_request_handler(self.kind.model_fields["method"].default, types.RequestParams, self)

    async def __call__(self, ctx: ServerRequestContext[Any, Any], _: object) -> Any:
        token = request_ctx.set(ctx)
        try:
            return await self.respond(self.kind.model_validate({"params": ctx.params}))
        except MCPError:
            raise
        except Exception as error:
            raise MCPError(0, str(error)) from error  # 2.x would hide the text
        finally:
            request_ctx.reset(token)


def _decorator(
    server: Server[Any], kind: type[Any], respond: Callable[[Any, Any], Awaitable[types.Result]]
) -> Callable[[_Function], _Function]:
    def register(function: _Function) -> _Function:
        _Handler(kind, functools.partial(respond, function)).add_to(server)
        return function

    return register


async def _call_listing(function: Callable[..., Awaitable[Any]], request: object) -> Any:
    """A handler gets the request if it has a required parameter of that type."""
    try:
        parameters, hints = inspect.signature(function).parameters, get_type_hints(function)
    except (NameError, TypeError, ValueError):
        return await function()
    for name, parameter in parameters.items():
        if hints.get(name) is type(request) and parameter.default is parameter.empty:
            is_keyword = parameter.kind is parameter.KEYWORD_ONLY
            return await (function(**{name: request}) if is_keyword else function(request))
    return await function()
