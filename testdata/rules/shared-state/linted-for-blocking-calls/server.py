import subprocess

from mcp.server.fastmcp import FastMCP

tides = FastMCP("tides")


@tides.tool()
def plot() -> None:  #~ shared-state
    subprocess.run(["plot"], check=True)
