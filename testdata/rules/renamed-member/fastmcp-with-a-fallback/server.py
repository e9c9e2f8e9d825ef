from fastmcp import FastMCP

tides = FastMCP("tides")


async def on_any_version():
    if hasattr(tides, "get_tools"):
        return list(await tides.get_tools())
    return [tool.name for tool in await tides.list_tools()]


async def only_on_2():
    return list(await tides.get_prompts())  #~ renamed-member
