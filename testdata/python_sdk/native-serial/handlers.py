from __future__ import annotations

from typing import Any, Dict

from app import has_request, tides, where
from mcp.server.fastmcp import Context
from mcp.types import TextContent
from pydantic import BaseModel

CHECKS = [has_request]


class Reading(BaseModel):
    port: str
    thread: str


@tides.tool()
def read(port: str, ctx: Context) -> Reading:
    """Reads a gauge."""
    return Reading(port=f"{port} {ctx.request_id is not None}", thread=where())


@tides.tool()
def read_twice(port: str, ctx: Context) -> str:
    return read(port, ctx).thread + read(port, ctx).port + chart(port) + plan(port) + today(ctx)


@tides.resource("tides://charts/{port}")
def chart(port: str) -> str:
    return f"{port} {where()}"


@tides.prompt()
def plan(port: str) -> str:
    return f"Plan a passage to {port} on {where()}."


@tides.resource("tides://today")
def today(ctx: Context) -> str:
    return f"{all(check() for check in CHECKS)} {where()}"


async def fetch() -> str:
    return "7"


@tides.resource("https://Tides.example")
def latest():
    return fetch()


@tides.resource("tides://links/{port}")
async def link(port: str) -> str:
    return f"https://tides.example/{port}"


@tides.tool(structured_output=True)
async def table() -> Dict[str, Any]:
    return {}


@tides.tool()
async def level() -> float | TextContent:
    return 7.5
