import asyncio
from contextlib import asynccontextmanager

from mcp.server.fastmcp import FastMCP

heights = {}


async def poll():
    while True:
        heights[len(heights)] = 7
        await asyncio.sleep(60)


@asynccontextmanager
async def polling(server):
    task = asyncio.create_task(poll())
    yield
    task.cancel()


tides = FastMCP("tides", lifespan=polling)


@tides.tool()
def total() -> int:  #~ shared-state
    return sum(height for height in heights.values())


@tides.tool()
def chart() -> str:
    with open("chart.txt") as file:
        return file.read()
