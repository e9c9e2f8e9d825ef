import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";

const server = new McpServer({ name: "tides", version: "1" });
server._registeredTools.depth.handler = () => {}; //~ ts-changed-member
server.experimental.tasks.registerToolTask("long"); //~ ts-changed-member
export const count = Object.keys(server._registeredTools).length;
