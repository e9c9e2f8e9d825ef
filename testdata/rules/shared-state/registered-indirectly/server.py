import hosting
from mcp.server.fastmcp import FastMCP
from mcp.server.fastmcp.resources import FunctionResource

tides = FastMCP("tides")
asked = []


def add_heights(tool):
    @tool()
    def height() -> None:  #~ shared-state
        asked.append("height")


class Plugin:
    def attach(self):
        @self.host.prompt()
        def plan() -> str:  #~ shared-state
            return asked.pop()


def history() -> str:  #~ shared-state
    return ", ".join(asked)


@hosting.agent.tool()
def of_another_library() -> None:
    asked.append("other")


add_heights(tides.tool)
tides.add_resource(FunctionResource(uri="tides://history", name="history", fn=history))
