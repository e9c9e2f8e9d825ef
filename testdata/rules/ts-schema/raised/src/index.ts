import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { z } from "zod";

const server = new McpServer({ name: "tides", version: "1" });
const done = async () => ({ content: [] });

server.registerTool("a", { inputSchema: { n: z.number().default(1) } }, done); //~ ts-schema
