import os
from typing import Literal

from mcp.server.fastmcp import FastMCP

tides = FastMCP("tides")


def from_environment():
    tides.run(transport=os.environ["TRANSPORT"])  # type: ignore[arg-type]  #~ new-type-error


def listed(transport: Literal["stdio", "http"]):
    tides.run(transport)  # type: ignore[arg-type]


def unspecific(transport: str):
    tides.run(transport)  # type: ignore
