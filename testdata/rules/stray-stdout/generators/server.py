from mcp.server.fastmcp import FastMCP

print(port for port in ("Brest", "Cork"))  #~ stray-stdout
print([port for port in ("Brest", "Cork")])  #~ stray-stdout
FastMCP("tides").run()
