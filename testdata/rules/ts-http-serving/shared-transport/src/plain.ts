import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import express from "express";
import { build } from "./build.js";

const app = express();
app.use(express.json());

const server = build();
const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined }); //~ ts-http-serving
await server.connect(transport);

app.post("/mcp", async (req, res) => {
  await transport.handleRequest(req, res, req.body);
});
