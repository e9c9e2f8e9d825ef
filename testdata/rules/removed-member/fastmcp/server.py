from fastmcp import FastMCP

mcp = FastMCP("tides", dependencies=["httpx"])  #~ removed-member
strict = FastMCP("strict", on_duplicate_tools="error")  #~ renamed-member
public = FastMCP("public", include_tags={"public"}, exclude_tags=HIDDEN)  #~ removed-member


@mcp.tool(enabled=False)  #~ removed-member
async def drain() -> str: ...


@mcp.tool(exclude_args=["user"])  #~ removed-member
async def height(user: str = "") -> str: ...


async def inspect_all(agent):
    tools = await mcp.get_tools()  #~ renamed-member
    names = list(mcp._tool_manager._tools)  #~ removed-member
    mcp._tool_manager._tools.pop("drain")  #~ removed-member
    if hasattr(mcp, "_prompt_manager"):  #~ removed-member
        mcp._prompt_manager.add_prompt(PLAN)  #~ removed-member
    return await height.fn(), height.__name__, agent.get_tools(), tools, names  #~ removed-member
