# Written by mcp-migrate (format 1), and yours to edit. Parts:
# low_level list_prompts request_handlers request_ctx
"""What this project relies on in mcp 1.x, on top of mcp 2.x.

The classes keep the SDK's names, so to stop using one, import it from `mcp.server` instead.
"""

import functools
import importlib.metadata
import inspect
from collections.abc import Awaitable, Callable, Iterator, MutableMapping
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, TypeVar, get_args, get_type_hints

import mcp.server
from mcp import MCPError, types
from mcp.server import ServerRequestContext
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

    @functools.cached_property
    def request_handlers(self) -> MutableMapping[type[Any], Callable[[Any], Awaitable[Any]]]:
        return _RequestHandlers(self)

    def list_prompts(self) -> Callable[[_Function], _Function]:
        async def respond(function: Any, request: types.ListPromptsRequest) -> types.Result:
            result = await _call_listing(function, request)
            return result if isinstance(result, types.Result) else types.ListPromptsResult(prompts=result)

        return _decorator(self, types.ListPromptsRequest, respond)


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


class _RequestHandlers(MutableMapping[type[Any], Callable[[Any], Awaitable[Any]]]):
    """A server's handlers, by the type of the request that each one takes."""

    def __init__(self, server: Server[Any]) -> None:
        self._server = server
        self._methods = {kind: kind.model_fields["method"].default for kind in get_args(types.ClientRequest)}

    def __getitem__(self, kind: type[Any]) -> Callable[[Any], Awaitable[Any]]:
        entry = self._server.get_request_handler(self._methods[kind])
        if entry is None:
            raise KeyError(kind)
        if isinstance(entry.handler, _Handler):
            return entry.handler.respond

        async def respond(request: Any) -> Any:
            no_session: Any = None  # as when a test calls the handler
            outside: ServerRequestContext[Any, Any] = ServerRequestContext(
                session=no_session, lifespan_context=None, protocol_version="2025-11-25", method=self._methods[kind]
            )
            return await entry.handler(
                request_ctx.get(outside), getattr(request, "params", None) or entry.params_type()
            )

        return respond

    def __setitem__(self, kind: type[Any], respond: Callable[[Any], Awaitable[Any]]) -> None:
        if kind is not types.InitializeRequest:  # 1.x never called a handler for it, and 2.x refuses one
            _Handler(kind, respond).add_to(self._server)

    def __delitem__(self, kind: type[Any]) -> None:
        del self._server._request_handlers[self._methods[kind]]

    def __iter__(self) -> Iterator[type[Any]]:
        return (kind for kind, method in self._methods.items() if self._server.get_request_handler(method))

    def __len__(self) -> int:
        return sum(1 for _ in self)
