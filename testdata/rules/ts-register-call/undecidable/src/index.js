import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { z } from "zod";
import { second } from "elsewhere";

const server = new McpServer({ name: "tides", version: "1" });

server.tool("unknown", second, () => ({ content: [] })); //~ ts-register-call
server.tool("json", "Takes JSON", { type: "object", properties: {} }, (args) => args); //~ ts-register-call
server.tool("object", "Takes a schema", z.object({ a: z.string() }), (args) => args); //~ ts-register-call
export const add = server.tool.bind(server); //~ ts-register-call
