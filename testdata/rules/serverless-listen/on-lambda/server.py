import mangum
from mcp.server.fastmcp import FastMCP

tides = FastMCP("tides", host="0.0.0.0")  #~ serverless-listen
entry = mangum.Mangum(tides.streamable_http_app())
