"""What this project relies on in mcp 1.x, on top of mcp 2.x.

The classes keep the SDK's names, so to stop using one, import it from `mcp.server` instead.
"""

import base64
import functools
import importlib.metadata
import inspect
import json
import linecache
import logging
import re
import sys
import traceback
from collections import UserDict
from collections.abc import Awaitable, Callable, Iterable, Iterator, MutableMapping
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, TypeVar, cast, get_args, get_type_hints

import jsonschema  # type: ignore[import-untyped, unused-ignore]
import mcp.server
from mcp import MCPError, UrlElicitationRequiredError, types
from mcp.server import InitializationOptions, ServerRequestContext
from mcp.server.context import CallNext, HandlerResult
from mcp.server.lowlevel.helper_types import ReadResourceContents
from mcp.server.lowlevel.server import LifespanResultT
from mcp.server.mcpserver import Context
from pydantic import AnyUrl

# part: low_level|static_resource_context|on_event_loop
_Function = TypeVar("_Function", bound=Callable[..., Any])

# part: request_ctx
request_ctx: ContextVar[ServerRequestContext[Any, Any]] = ContextVar("request_ctx")
# part: shared_request_ctx
# The project has several of these modules, and what one sets another must read.
request_ctx = vars(mcp.server).setdefault("_shared_request_ctx", request_ctx)


# part: low_level
class Server(mcp.server.Server[LifespanResultT]):
    """The low-level server, with the members of its 1.x namesake that this project uses."""

    def __init__(
        self, name: str, version: str | None = None, instructions: str | None = None, **options: object
    ) -> None:
        version = version or importlib.metadata.version("mcp")
        super().__init__(name, version=version, instructions=instructions, **cast("dict[str, Any]", options))

    @property
    def request_context(self) -> ServerRequestContext[LifespanResultT, Any]:
        """The request being answered. Raises `LookupError` outside of one."""
        return request_ctx.get()

    # part: request_handlers
    @functools.cached_property
    def request_handlers(self) -> MutableMapping[type[Any], Callable[[Any], Awaitable[Any]]]:
        return _RequestHandlers(self, self._request_handlers)

    # part: notification_handlers
    @functools.cached_property
    def notification_handlers(self) -> MutableMapping[type[Any], Callable[[Any], Awaitable[None]]]:
        return _NotificationHandlers(self)

    # part: list_tools|call_tool
    @functools.cached_property
    def _tool_cache(self) -> dict[str, types.Tool]:
        return {}

    # part: list_tools
    def list_tools(self) -> Callable[[_Function], _Function]:
        async def respond(function: Any, request: types.ListToolsRequest) -> types.ListToolsResult:
            result = await _call_listing(function, request)
            if not isinstance(result, types.ListToolsResult):
                result = types.ListToolsResult(tools=result)
                self._tool_cache.clear()
            self._tool_cache.update((tool.name, tool) for tool in result.tools)
            return result.model_copy(update={"tools": [_listable(tool) for tool in result.tools]})

        return _decorator(self, types.ListToolsRequest, respond)

    # part: call_tool
    def call_tool(self, *, validate_input: bool = True) -> Callable[[_Function], _Function]:
        """Arguments and results are checked against the tool's schemas, and a failure becomes a result."""

        async def respond(function: Any, request: types.CallToolRequest) -> types.Result:
            name, arguments = request.params.name, request.params.arguments or {}
            try:
                listing = self.get_request_handler("tools/list")
                if name not in self._tool_cache and listing and isinstance(listing.handler, _Handler):
                    await listing.handler.respond(types.ListToolsRequest())
                tool = self._tool_cache.get(name)
                if tool and validate_input:
                    _validate("Input", arguments, tool.input_schema)
                return _tool_result(await function(name, arguments), tool.output_schema if tool else None)
            except UrlElicitationRequiredError:
                raise
            except Exception as error:
                return types.CallToolResult(content=[types.TextContent(text=_Handler.describe(error))], is_error=True)

        return _decorator(self, types.CallToolRequest, respond)

    # part: list_resources
    def list_resources(self) -> Callable[[_Function], _Function]:
        async def respond(function: Any, request: types.ListResourcesRequest) -> types.ListResourcesResult:
            result = await _call_listing(function, request)
            if not isinstance(result, types.ListResourcesResult):
                result = types.ListResourcesResult(resources=result)
            normalized = [item.model_copy(update={"uri": str(AnyUrl(item.uri))}) for item in result.resources]
            return result.model_copy(update={"resources": normalized})

        return _decorator(self, types.ListResourcesRequest, respond)

    # part: list_resource_templates
    def list_resource_templates(self) -> Callable[[_Function], _Function]:
        async def respond(function: Any, _: types.ListResourceTemplatesRequest) -> types.Result:
            return types.ListResourceTemplatesResult(resource_templates=await function())

        return _decorator(self, types.ListResourceTemplatesRequest, respond)

    # part: read_resource
    def read_resource(self) -> Callable[[_Function], _Function]:
        async def respond(function: Any, request: types.ReadResourceRequest) -> types.Result:
            uri = AnyUrl(request.params.uri)
            try:
                found = await function(uri)
            except (ValueError, LookupError, FileNotFoundError) as error:
                if _is_modern_request():  # such a client knows a missing resource by this code
                    raise MCPError(types.INVALID_PARAMS, _Handler.describe(error)) from error
                raise
            if isinstance(found, str | bytes):
                found = [ReadResourceContents(found)]
            if not isinstance(found, Iterable):
                raise ValueError(f"Unexpected return type from read_resource: {type(found)}")
            return types.ReadResourceResult(contents=[_resource_contents(str(uri), item) for item in found])

        return _decorator(self, types.ReadResourceRequest, respond)

    # part: subscribe_resource
    def subscribe_resource(self) -> Callable[[_Function], _Function]:
        async def respond(function: Any, request: types.SubscribeRequest) -> types.Result:
            await function(AnyUrl(request.params.uri))
            return types.EmptyResult()

        return _decorator(self, types.SubscribeRequest, respond)

    # part: unsubscribe_resource
    def unsubscribe_resource(self) -> Callable[[_Function], _Function]:
        async def respond(function: Any, request: types.UnsubscribeRequest) -> types.Result:
            await function(AnyUrl(request.params.uri))
            return types.EmptyResult()

        return _decorator(self, types.UnsubscribeRequest, respond)

    # part: list_prompts
    def list_prompts(self) -> Callable[[_Function], _Function]:
        async def respond(function: Any, request: types.ListPromptsRequest) -> types.Result:
            result = await _call_listing(function, request)
            return result if isinstance(result, types.Result) else types.ListPromptsResult(prompts=result)

        return _decorator(self, types.ListPromptsRequest, respond)

    # part: get_prompt
    def get_prompt(self) -> Callable[[_Function], _Function]:
        async def respond(function: Any, request: types.GetPromptRequest) -> types.Result:
            result = await function(request.params.name, request.params.arguments)
            return result if isinstance(result, types.Result) else types.GetPromptResult.model_validate(result)

        return _decorator(self, types.GetPromptRequest, respond)

    # part: completion
    def completion(self) -> Callable[[_Function], _Function]:
        async def respond(function: Any, request: types.CompleteRequest) -> types.Result:
            found = await function(request.params.ref, request.params.argument, request.params.context)
            result = types.CompleteResult(completion=found or types.Completion(values=[]))
            values = result.completion.values
            if len(values) > 100 and _is_modern_request():  # more would be refused
                total = result.completion.total or len(values)
                result.completion = types.Completion(values=values[:100], total=total, has_more=True)
            return result

        return _decorator(self, types.CompleteRequest, respond)

    # part: set_logging_level
    def set_logging_level(self) -> Callable[[_Function], _Function]:
        async def respond(function: Any, request: types.SetLevelRequest) -> types.Result:
            await function(request.params.level)
            return types.EmptyResult()

        return _decorator(self, types.SetLevelRequest, respond)

    # part: progress_notification
    def progress_notification(self) -> Callable[[_Function], _Function]:
        def register(function: _Function) -> _Function:
            async def notify(_: object, params: types.ProgressNotificationParams) -> None:
                await function(params.progress_token, params.progress, params.total, params.message)

            self.add_notification_handler("notifications/progress", types.ProgressNotificationParams, notify)
            return function

        return register

    # part: identity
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
        # part: experimental
        self._experimental = options.capabilities.experimental
        # part: identity
        await super().run(read_stream, write_stream, options, raise_exceptions)

    # part: experimental
    def get_capabilities(self, *args: Any, **options: Any) -> types.ServerCapabilities:
        capabilities = super().get_capabilities(*args, **options)
        if options.get("protocol_version"):  # only `server/discover` names one
            capabilities.experimental = getattr(self, "_experimental", None)
        return capabilities


# part: low_level
@dataclass
class _Handler:
    """A 1.x handler, which takes the whole request, in the form that 2.x calls."""

    kind: type[Any]
    respond: Callable[[Any], Awaitable[HandlerResult]]

    def add_to(self, server: Server[Any]) -> None:
        server.add_request_handler(self.kind.model_fields["method"].default, types.RequestParams, self)

    async def __call__(self, ctx: ServerRequestContext[Any, Any], _: object) -> HandlerResult:
        token = request_ctx.set(ctx)
        try:
            return await self.respond(self.kind.model_validate({"params": ctx.params}))
        except MCPError:
            raise
        except Exception as error:
            raise MCPError(0, self.describe(error)) from error
        finally:
            request_ctx.reset(token)

    @staticmethod
    def describe(error: Exception) -> str:
        """Over HTTP, gives only what this project raises: a crash may show keys."""
        ctx = request_ctx.get(None)
        if ctx is None or ctx.request is None or isinstance(error, MCPError):
            return str(error)
        *_, (frame, line) = traceback.walk_tb(error.__traceback__)
        package, file = frame.f_globals.get("__name__", "").split(".")[0], frame.f_code.co_filename
        is_library = package in sys.stdlib_module_names or re.search(r"(site|dist)-packages", file)
        is_own = package == __name__.split(".")[0] or not is_library
        if is_own and re.search(r"(^|:)\s*(raise|assert)\b", linecache.getline(file, line)):
            return str(error)
        if status := getattr(getattr(error, "response", None), "status_code", None):
            return f"HTTP status {status}"
        logging.getLogger(__name__).error("A request failed", exc_info=error)
        return "Internal server error"


def _decorator(
    server: Server[Any], kind: type[Any], respond: Callable[[Any, Any], Awaitable[types.Result]]
) -> Callable[[_Function], _Function]:
    def register(function: _Function) -> _Function:
        _Handler(kind, functools.partial(respond, function)).add_to(server)
        return function

    return register


# part: read_resource|completion
def _is_modern_request() -> bool:
    ctx = request_ctx.get(None)
    return ctx is not None and ctx.protocol_version >= "2026-07-28"


# part: list_tools|list_resources|list_prompts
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


# part: list_tools
def _listable(tool: types.Tool) -> types.Tool:
    """2.x refuses the whole list over one schema that does not say that it describes an object."""
    schemas = {"input_schema": tool.input_schema, "output_schema": tool.output_schema}
    typed = {field: {**schema, "type": "object"} for field, schema in schemas.items() if schema is not None}
    return tool.model_copy(update=typed)


# part: call_tool
def _tool_result(value: Any, schema: dict[str, Any] | None) -> types.Result:
    if isinstance(value, types.Result):
        return value
    if isinstance(value, tuple) and len(value) == 2:
        content, structured = value
    elif isinstance(value, dict):
        content, structured = [types.TextContent(text=json.dumps(value, indent=2))], value
    elif isinstance(value, Iterable):
        content, structured = value, None
    else:
        raise TypeError(f"Unexpected return type from tool: {type(value).__name__}")
    if structured is None:
        if schema is not None:
            raise ValueError("Output validation error: outputSchema defined but no structured output returned")
        return types.CallToolResult(content=list(content))
    if schema is not None:
        _validate("Output", structured, schema)
    return types.CallToolResult(content=list(content), structured_content=structured)


def _validate(side: str, value: Any, schema: dict[str, Any]) -> None:
    try:
        jsonschema.validate(value, schema)
    except jsonschema.ValidationError as error:
        raise ValueError(f"{side} validation error: {error.message}") from error


# part: read_resource
def _resource_contents(uri: str, item: ReadResourceContents) -> types.TextResourceContents | types.BlobResourceContents:
    meta = getattr(item, "meta", None)
    if isinstance(item.content, bytes):
        blob, mime_type = base64.b64encode(item.content).decode(), item.mime_type or "application/octet-stream"
        return types.BlobResourceContents(uri=uri, blob=blob, mime_type=mime_type, _meta=meta)
    return types.TextResourceContents(uri=uri, text=item.content, mime_type=item.mime_type or "text/plain", _meta=meta)


# part: request_handlers
class _RequestHandlers(MutableMapping[type[Any], Callable[[Any], Awaitable[Any]]]):
    """A server's handlers, by the type of the request that each one takes."""

    def __init__(self, server: Server[Any], by_method: dict[str, Any]) -> None:
        self._server, self._by_method = server, by_method
        self._methods = {kind: kind.model_fields["method"].default for kind in get_args(types.ClientRequest)}

    def __getitem__(self, kind: type[Any]) -> Callable[[Any], Awaitable[Any]]:
        entry = self._server.get_request_handler(self._methods[kind])
        if entry is None:
            raise KeyError(kind)
        if isinstance(entry.handler, _Handler):
            return entry.handler.respond

        async def respond(request: object) -> HandlerResult:
            no_session: Any = None  # as when a test calls the handler
            outside: ServerRequestContext[Any, Any] = ServerRequestContext(
                session=no_session, lifespan_context=None, protocol_version="2025-11-25", method=self._methods[kind]
            )
            return await entry.handler(
                request_ctx.get(outside), getattr(request, "params", None) or entry.params_type()
            )

        return respond

    def __setitem__(self, kind: type[Any], respond: Callable[[Any], Awaitable[Any]]) -> None:
        # 1.x never called a handler for `initialize`, and 2.x refuses one.
        if kind is not types.InitializeRequest:
            _Handler(kind, respond).add_to(self._server)

    def __delitem__(self, kind: type[Any]) -> None:
        del self._by_method[self._methods[kind]]

    def __iter__(self) -> Iterator[type[Any]]:
        return (kind for kind, method in self._methods.items() if self._server.get_request_handler(method))

    def __len__(self) -> int:
        return sum(1 for _ in self)


# part: notification_handlers
class _NotificationHandlers(UserDict[type[Any], Callable[[Any], Awaitable[None]]]):
    """A server's handlers, by the type of the notification that each one takes."""

    def __init__(self, server: Server[Any]) -> None:
        super().__init__()
        self._server = server

    def __setitem__(self, kind: type[Any], handler: Callable[[Any], Awaitable[None]]) -> None:
        async def notify(ctx: ServerRequestContext[Any, Any], _: object) -> None:
            if kind in self:
                await self[kind](kind.model_validate({"params": ctx.params}))

        super().__setitem__(kind, handler)
        self._server.add_notification_handler(kind.model_fields["method"].default, types.NotificationParams, notify)


# part: get_context|inner_server
async def _remember_request(ctx: ServerRequestContext[Any, Any], call_next: CallNext) -> HandlerResult:
    token = request_ctx.set(ctx)
    try:
        return await call_next(ctx)
    finally:
        request_ctx.reset(token)


# part: high_level
class MCPServer(mcp.server.MCPServer[LifespanResultT]):
    """`MCPServer`, with the behaviour of 1.x's `FastMCP` that this project relies on."""

    # part: inner_server
    _lowlevel_server: Server[LifespanResultT]

    # part: get_context|inner_server
    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.middleware.append(_remember_request)
        # part: inner_server
        self._lowlevel_server.__class__ = Server  # the SDK has no way to choose this class
        # part: inner_server&call_tool
        self._lowlevel_server.list_tools()(self.list_tools)  # where `call_tool` finds the schemas

    # part: get_context
    def get_context(self) -> Context[LifespanResultT, Any]:
        """The context of the request being answered. A `Context` parameter is the 2.x way to get it."""
        return Context(request_context=request_ctx.get(None), mcp_server=self, subscriptions=self._subscriptions)
