from fastmcp import FastMCP

server = FastMCP("tides")
