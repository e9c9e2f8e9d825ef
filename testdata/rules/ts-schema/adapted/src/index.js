import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { z } from "zod";

const server = new McpServer({ name: "tides", version: "1" });
const done = async () => ({ content: [] });

const inputSchema = { n: z.number().default(1).optional() };
server.registerTool("a", { inputSchema }, done); //~ ts-schema
for (const config of [{ inputSchema: { day: z.coerce.date() } }, { title: "None" }]) {
  server.registerTool("b", config, done); //~ ts-schema
}
