import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";

export const server = new McpServer({ name: "tides", version: "1" });
server.registerTool("a", {}, async () => ({ content: [] }));
