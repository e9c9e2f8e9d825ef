from fastmcp import FastMCP

mcp = FastMCP("tides", port=9000, streamable_http_path="/rpc")  #~ transport-settings
mcp.run(transport="http")
