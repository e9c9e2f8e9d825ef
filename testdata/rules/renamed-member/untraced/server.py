from mcp.server.fastmcp import Context

SERVER = "fastmcp"  #~ renamed-member


def owner(context: Context):
    return getattr(context, SERVER)


def plug_in(anything):
    return anything.fastmcp.name, anything.client_id  #~ renamed-member


async def announce(anything, logger):
    await anything.info(message="High tide")  #~ renamed-member
    logger.info(message="High tide")
