from mcp.server.auth.middleware.auth_context import get_access_token
from mcp.server.fastmcp import Context, FastMCP

mcp = FastMCP("quiz")
drafts = {}
streaks = {}
topics = {}
profiles = {}
clocks = {}


@mcp.tool()
async def save(user_id: str, topic: str, ctx: Context) -> str:
    drafts[user_id] = topic  #~ in-memory-user-state
    streaks.setdefault(get_access_token().client_id, 0)  #~ in-memory-user-state
    topics[topic] = 1
    if user_id not in profiles:
        profiles[user_id] = await fetch_profile(user_id)
    clocks[user_id] = len(topic)  #~ in-memory-user-state
    return drafts[user_id]


app = mcp.streamable_http_app()
