from mcp.server.fastmcp import FastMCP


async def pages(session, start):
    page = await session.list_tools(start)  #~ list-cursor
    while token := page.nextCursor:
        page = await session.list_tools(token)  #~ list-cursor
    await session.list_prompts(cursor=start)  #~ list-cursor
    await session.list_resources("recent")
