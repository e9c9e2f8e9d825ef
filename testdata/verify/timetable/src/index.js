import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { z } from "zod";

const server = new McpServer({ name: "timetable", version: "1.0.0" });

server.registerTool(
  "next_train",
  { description: "Find the next train", inputSchema: { to: z.string(), platform: z.number().int().optional() } },
  async ({ to }) => ({ content: [{ type: "text", text: `09:14 to ${to}` }] }),
);

await server.connect(new StdioServerTransport());
