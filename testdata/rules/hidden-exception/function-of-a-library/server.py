import calendar

from mcp.server.fastmcp import FastMCP

tides = FastMCP("tides")
tides.add_tool(calendar.month)  #~ hidden-exception
tides.run()
