from mcp.server import Server

plain = Server("plain", version="1")


@plain.list_prompts()
async def list_prompts():
    return []
