import { randomUUID } from "node:crypto";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { isInitializeRequest } from "@modelcontextprotocol/sdk/types.js";
import express from "express";
import { buildServer } from "./tools.js";

const open = new Map<string, StreamableHTTPServerTransport>();
const app = express();
app.use(express.json());

app.post("/mcp", async (req, res) => {
  const id = req.header("mcp-session-id");
  let transport = id ? open.get(id) : undefined;
  if (!transport) {
    if (!isInitializeRequest(req.body)) {
      res.status(400).end();
      return;
    }
    const keeper = req.header("x-keeper");
    if (!keeper) {
      res.status(401).end();
      return;
    }
    const made: StreamableHTTPServerTransport =
      new StreamableHTTPServerTransport({
        sessionIdGenerator: randomUUID,
        onsessioninitialized: (id) => void open.set(id, made),
        enableDnsRebindingProtection: true,
        allowedHosts: ["harbour.test"],
      });
    await buildServer(keeper).connect(made);
    transport = made;
  }
  await transport.handleRequest(req, res, req.body);
});

export default app;
