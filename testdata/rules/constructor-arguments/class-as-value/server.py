from mcp.server.fastmcp import FastMCP


class Harbour:
    kind = FastMCP

    def build(self):
        return self.kind("harbour", "Ask for a berth first.")  #~ constructor-arguments


def chosen():
    return FastMCP


buoys = chosen()("buoys", "Ask for a region first.")  #~ constructor-arguments
name = "buoys".split("o", 1)
