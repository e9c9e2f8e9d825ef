import sqlite3

from mcp.server.fastmcp import FastMCP

tides = FastMCP("tides")


@tides.tool()
async def query(sql: str) -> str:
    return str(sqlite3.connect("tides.db").execute(sql).fetchall())  #~ hidden-exception


tides.run()
