import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import express from "express";
import { z } from "zod";

const server = new McpServer({ name: "shared", version: "1.0.0" });
const boats = new Set<string>();

server.tool("moor", { boat: z.string() }, async ({ boat }) => {
  boats.add(boat);
  return { content: [{ type: "text", text: [...boats].join() }] };
});

const app = express();
app.use(express.json());
app.post("/mcp", async (req, res) => {
  await server.close();
  const transport = new StreamableHTTPServerTransport({
    sessionIdGenerator: undefined,
  });
  await server.connect(transport);
  await transport.handleRequest(req, res, req.body);
});

export default app;
