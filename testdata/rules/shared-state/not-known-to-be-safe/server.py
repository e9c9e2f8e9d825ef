import json
import logging
import os
import shutil
import subprocess
import threading
import urllib.request
from pathlib import Path

import httpx
import seagauge
from mcp.server.fastmcp import FastMCP

tides = FastMCP("tides")
log = logging.getLogger(__name__)
API = f"https://{os.environ.get('TIDES_HOST', 'tides.example')}"
HEADERS = {"accept": "application/json"}
CHARTS = Path("charts")
client = httpx.Client(timeout=5)
gauges = [seagauge.Gauge("north"), seagauge.Gauge("south")]
berths = [[], []]


class Shift(threading.local):
    pass


class Tally:
    calls = 0


shift = Shift()
shift.pilot = "Kerne"


def count(holder):
    setattr(holder, "calls", holder.calls + 1)


@tides.tool()
def forecast(port: str) -> str:
    log.info("asking for %s", port)
    response = client.get(f"{API}/ports/{port.strip()}", headers=HEADERS)
    return json.dumps(sorted(response.json()["heights"], key=lambda height: -height))


@tides.tool()
def bulletin() -> str:
    with urllib.request.urlopen(API + "/bulletin") as response:
        return response.read().decode()


@tides.tool()
def levels() -> list[float]:  #~ shared-state
    return [gauge.level for gauge in gauges]


@tides.tool()
def calibrate() -> None:  #~ shared-state
    seagauge.calibrate()


@tides.tool()
def render(port: str) -> None:  #~ shared-state
    subprocess.run(["plot", port], check=True)


@tides.tool()
def forget(port: str) -> None:  #~ shared-state
    shutil.rmtree(CHARTS / port)


@tides.tool()
def chart(port: str) -> str:  #~ shared-state
    return (CHARTS / port).read_text()


@tides.tool()
def pilot() -> str:  #~ shared-state
    return getattr(shift, "pilot", "none")


@tides.tool()
def tally() -> None:  #~ shared-state
    count(Tally)


@tides.tool()
def moor(ship: str) -> None:  #~ shared-state
    for berth in sorted(berths, key=len)[:1]:
        berth.append(ship)


def register(block):
    @tides.tool()
    def wait() -> None:  #~ shared-state
        with block:
            pass
