from mcp.server.fastmcp import FastMCP

harbour = FastMCP("harbour", port=9000)


def parse(ship):
    return int(ship) if harbour.get_context().request_id else 0


@harbour.tool()
async def berth(ship: str) -> int:
    return parse(ship)


harbour.run()
