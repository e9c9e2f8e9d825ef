import anyio
from mcp import ClientSession, McpError


async def names(session: ClientSession):
    return [tool.name for tool in (await session.list_tools()).tools]


async def alive(session: ClientSession):
    try:
        await names(session)
    except (anyio.ClosedResourceError, anyio.BrokenResourceError):  #~ closed-connection
        return False
    return True


async def outcome(peer):
    try:
        return await peer.call_tool("sync", {})
    except anyio.ClosedResourceError as gone:  #~ closed-connection
        return f"reconnect: {gone}"
    except Exception:
        return "failed"


async def either(session: ClientSession):
    try:
        return await session.list_prompts()
    except (anyio.ClosedResourceError, McpError):
        return None


async def drain(stream):
    try:
        await stream.receive()
    except anyio.ClosedResourceError:
        pass
