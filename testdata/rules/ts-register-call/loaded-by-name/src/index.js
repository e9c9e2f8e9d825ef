import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";

const server = new McpServer({ name: "tides", version: "1" });
(await import(process.argv[2])).default(server);
