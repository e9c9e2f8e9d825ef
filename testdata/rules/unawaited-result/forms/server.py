from functools import wraps

from mcp.server.fastmcp import FastMCP

tides = FastMCP("tides")


async def fetch(port):
    return port


def passed_on(function):
    @wraps(function)
    def wrapper():
        return function()

    return wrapper


@tides.resource("tides://brest")  #~ unawaited-result
def brest():
    return fetch("Brest")


@tides.prompt()  #~ unawaited-result
@passed_on
async def plan():
    return "Plan a passage."


@tides.prompt()
@passed_on
def greet():
    return "Ahoy."


@tides.resource("tides://cork")
async def cork():
    return await fetch("Cork")


tides.resource("tides://hull")(lambda: fetch("Hull"))  #~ unawaited-result
