from fastmcp import FastMCP

mcp = FastMCP("tides")
print("Starting")  #~ stray-stdout
mcp.run()
