import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";

const createServer = () => new McpServer({ name: "library", version: "1.0.0" });
export const handler = createMcpHandler(createServer);
console.log("listening");
