from fastmcp import FastMCP

mcp = FastMCP("tides")


async def tools():
    if hasattr(mcp, "get_tools"):
        return list(await mcp.get_tools())
    return [tool.name for tool in await mcp.list_tools()]


def hidden_tags():
    if hasattr(mcp, "harbour"):
        return mcp.exclude_tags  #~ removed-member
    return set()
