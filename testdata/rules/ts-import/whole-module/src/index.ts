export * from "@modelcontextprotocol/sdk/types.js"; //~ ts-import
export * from "@modelcontextprotocol/sdk/server/mcp.js"; //~ ts-import
