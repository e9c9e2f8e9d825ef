import argparse

from mcp.server.fastmcp import FastMCP

tides = FastMCP("tides", json_response=True)  #~ transport-settings


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--transport", choices=["stdio", "streamable-http"], default="stdio")
    parser.add_argument("--port", type=int)
    options = parser.parse_args()

    # The harbour's firewall opens only this port.
    tides.settings.port = options.port

    tides.run(transport=options.transport)
