from tides import mcp


def main(port):
    if port:
        mcp.settings.port = port  #~ transport-settings
    mcp.run("streamable-http")
