import sqlite3

from mcp.server.mcpserver import MCPServer

tides = MCPServer("tides")
cursor = sqlite3.connect("tides.db").cursor()


@tides.tool()
def height(port: str) -> str:  #~ thread-bound-object
    if not port:
        return "Name a port."
    try:
        return cursor.execute("select 7").fetchone()[0]
    except sqlite3.Error as error:
        return str(error)
