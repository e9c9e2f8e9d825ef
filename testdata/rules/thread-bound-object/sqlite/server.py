import sqlite3

from mcp.server.fastmcp import FastMCP

from store import Store

tides = FastMCP("tides")
store = Store()


@tides.tool()
def count() -> int:  #~ thread-bound-object
    return store.count()


@tides.tool()
def count_afresh() -> int:  #~ shared-state
    with sqlite3.connect("tides.db") as db:
        return db.execute("select 1").fetchone()[0]
