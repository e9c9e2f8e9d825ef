from mcp import MCPError
from mcp.server.mcpserver import Context, MCPServer

mcp = MCPServer("atlas")
MISSING = -32002  #~ old-error-code
BUSY = -32002


@mcp.resource("map://{name}")
def sheet(name: str) -> str:
    raise MCPError(MISSING, "no such sheet")


def is_missing_resource(error: MCPError) -> bool:
    return error.code in (-32002, -32602)


def refuse_resource_hog():
    raise MCPError(  # no resource is missing
        -32002, "try later"
    )


def missing(uri: str) -> MCPError:
    return MCPError(-32002, f"Resource not found: {uri}")  #~ old-error-code


async def sheet_or_none(session, uri: str):
    try:
        return await session.read_resource(uri)
    except MCPError as error:
        if error.code != -32002:  #~ old-error-code
            raise
