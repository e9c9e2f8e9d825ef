loggers:
  mcp.server.fastmcp: {level: INFO}  #~ old-name-in-text
  mcp.server.lowlevel: {level: INFO}
