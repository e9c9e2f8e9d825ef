import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { requireUser } from "logins";
import express from "express";
import { build } from "./build.js";

const app = express();
app.use(express.json());

app.post("/mcp", async (req, res) => {
  const id = req.header("mcp-session-id");
  if (!id) await requireUser(req);
  const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: () => crypto.randomUUID() }); //~ ts-http-serving
  await build().connect(transport);
  await transport.handleRequest(req, res, req.body);
});
