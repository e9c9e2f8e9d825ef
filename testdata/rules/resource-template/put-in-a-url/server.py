import httpx
from mcp.server.fastmcp import FastMCP

tides = FastMCP("tides")
API = "https://tides.example/api"
client = httpx.AsyncClient(base_url=API)


async def fetch(path):
    return (await client.get(path)).text


async def chart_of(port):
    return await fetch("/charts/" + port)  #~ resource-template


@tides.resource("tides://ports/{port}/{day}")
async def table(port: str, day: int) -> str:
    return await fetch(f"{API}/ports/{port}/{day}")  #~ resource-template


@tides.resource("tides://charts/{port}")
async def chart(port: str) -> str:
    return f"The chart of {port}: {await chart_of(port)}"
