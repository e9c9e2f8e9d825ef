import sqlite3

from mcp.server import MCPServer


class Tables:
    def __init__(self):
        self.db = sqlite3.connect("tides.db")

    def count(self):
        return self.db.execute("select 1").fetchone()[0]


def build():
    tables, tides = Tables(), MCPServer("tides")

    @tides.tool()
    def count() -> int:  #~ thread-bound-object
        return tables.count()

    return tides
