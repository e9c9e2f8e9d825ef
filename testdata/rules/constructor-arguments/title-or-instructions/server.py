from mcp.server import MCPServer

unclear = MCPServer("tides", "Ask first.")  #~ constructor-arguments
both = MCPServer("tides", "Tide tables", instructions="Ask first.")
titled = MCPServer("tides", title="Tide tables")
