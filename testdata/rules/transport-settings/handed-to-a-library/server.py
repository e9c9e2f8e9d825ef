import hosting
from mcp.server.fastmcp import FastMCP

tides = FastMCP("tides", stateless_http=True)  #~ transport-settings


def publish(server):
    hosting.deploy(server)


def main(remote):
    if remote:
        publish(tides)
    else:
        tides.run()
