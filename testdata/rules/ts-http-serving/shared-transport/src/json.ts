import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import express from "express";
import { build } from "./build.js";

const app = express();
app.use(express.json());

const server = build();
const transport = new StreamableHTTPServerTransport({ //~ ts-http-serving
  sessionIdGenerator: undefined,
  enableJsonResponse: true,
});
await server.connect(transport);

app.post("/mcp", (req, res) => {
  transport.handleRequest(req, res, req.body);
});
