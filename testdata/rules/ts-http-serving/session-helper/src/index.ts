import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import express from "express";
import { build } from "./build.js";

const app = express();
app.use(express.json());

const open = new Map<string, StreamableHTTPServerTransport>();

async function begin() {
  const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: () => crypto.randomUUID() }); //~ ts-http-serving
  await build().connect(transport);
  return transport;
}

app.post("/mcp", async (req, res) => {
  if (!req.header("authorization")) return void res.status(401).end();
  const id = req.header("mcp-session-id") ?? "";
  const transport = open.get(id) ?? (await begin());
  await transport.handleRequest(req, res, req.body);
  open.set(transport.sessionId ?? "", transport);
});
