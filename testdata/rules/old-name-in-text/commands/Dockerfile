FROM python:3.12-slim
# Was: from mcp.server.fastmcp import FastMCP
RUN python -c "from mcp.server.fastmcp import Context, FastMCP; print('ready')"  #~ old-name-in-text
RUN python -c "from mcp import McpError; print(McpError)"  #~ old-name-in-text
RUN python -c "from mcp import ClientSession; import tides_mcp.server.fastmcp"
