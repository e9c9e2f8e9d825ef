from mcp.server.fastmcp import FastMCP

mcp = FastMCP("tides", port=8123)  #~ transport-settings

if __name__ == "__main__":
    mcp.run()
