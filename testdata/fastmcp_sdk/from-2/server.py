import asyncio
import sqlite3

from fastmcp import Context, FastMCP
from fastmcp.prompts.prompt import Message, PromptMessage
from fastmcp.server.dependencies import get_context
from fastmcp.server.middleware import Middleware
from fastmcp.tools.tool import ToolResult
from mcp.types import TextContent


class Harbour(FastMCP):
    async def _list_tools_mcp(self):
        closed = self._mcp_server.request_context.lifespan_context.get("closed", "dredge")
        return [tool for tool in await super()._list_tools_mcp() if tool.name != closed]


class Identify(Middleware):
    async def on_call_tool(self, context, call_next):
        context.fastmcp_context.set_state("crew", {1, 2, 3})
        return await call_next(context)


mcp = Harbour("harbour", port=9000, exclude_tags={"internal"}, on_duplicate_tools="error", middleware=[Identify()])
tides = FastMCP("tides")
charts = FastMCP("charts")
ledger = sqlite3.connect(":memory:")


def crew():
    return len(get_context().get_state("crew"))


@mcp.tool
def muster() -> int:
    """Counts the crew.

    Returns:
        How many are aboard.

    Example:
        Three.
    """
    return crew() + ledger.execute("select 1").fetchone()[0]


@mcp.tool
async def berths(ctx: Context) -> list:
    """Lists the berths.

    Note:
        One for each of the crew.

    Raises:
        Nothing.
    """
    return [*sorted(ctx.get_state("crew")), *sorted(mcp._tool_manager._tools), *await tides.get_tools(), muster.fn()]


@mcp.tool
def dredge() -> str:
    return "dredged"


@mcp.tool(tags={"internal"})
def audit() -> str:
    return "audited"


@mcp.tool(enabled=False)
def drain() -> str:
    return "drained"


@tides.tool
def height() -> ToolResult:
    """The tide.

    Returns:
        Metres.
    """
    return ToolResult(content="3")


@tides.resource("tides://today")
def today() -> str:
    return "high at noon"


@charts.prompt
def greet() -> PromptMessage:
    return Message("Ahoy", role="assistant")


@charts.prompt
def plan():
    """Plans a passage.

    Example:
        From Hull to Bergen.
    """
    return [PromptMessage(role="assistant", content=TextContent(type="text", text="Where to?"))]


@charts.prompt
def log():
    return [{"wind": 4}, "Noted."]


mcp.mount(tides, prefix="sea")
asyncio.run(mcp.import_server(charts, prefix="chart"))
mcp.run()
