from mcp import ClientSession, types


async def tools(remote: ClientSession):
    listing = await remote.list_tools()
    return types.ServerResult(listing)  #~ root-model


async def prompts(remote: ClientSession):
    listing = await remote.list_prompts()
    # As the other server gave it.
    return types.ServerResult(listing)  #~ root-model
