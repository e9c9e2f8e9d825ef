from mcp.server.fastmcp import FastMCP

PORT = 8123
tides = FastMCP("tides", host="0.0.0.0", port=PORT, stateless_http=True, sse_path="/events")  #~ transport-settings
app = tides.streamable_http_app()

if __name__ == "__main__":
    tides.run(transport="sse")
