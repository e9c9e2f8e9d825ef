# Written by mcp-migrate (format 1), and yours to edit. Parts:
# on_event_loop legacy_result
"""What this project relies on in mcp 1.x, on top of mcp 2.x.

The classes keep the SDK's names, so to stop using one, import it from `mcp.server` instead.
"""

import functools
import inspect
from collections.abc import Callable
from typing import Any, TypeVar

from mcp import types

_Function = TypeVar("_Function", bound=Callable[..., Any])


def on_event_loop(register: Callable[[Any], object]) -> Callable[[_Function], _Function]:
    """Registers a `def` handler to run on the event loop's thread, one call at a time, and not on a worker thread.

    Write `@on_event_loop(mcp.tool())`. The function stays as it is for those who call it directly.
    """

    def decorate(function: _Function) -> _Function:
        @functools.wraps(function)
        async def handler(*args: Any, **kwargs: Any) -> Any:
            result = function(*args, **kwargs)
            return await result if inspect.iscoroutine(result) else result

        register(handler)
        return function

    return decorate


def legacy_result(result: types.CallToolResult | types.InputRequiredResult) -> Any:
    """What `call_tool()` gave its caller in 1.x: the content, paired with the structured content if there is any."""
    if not isinstance(result, types.CallToolResult) or result.is_error or result.meta:
        return result  # the tool made this result itself
    if result.structured_content is None:
        return result.content
    return result.content, result.structured_content
