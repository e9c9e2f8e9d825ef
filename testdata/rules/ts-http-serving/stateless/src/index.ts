import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import express from "express";
import { build } from "./build.js";

const app = express();
app.use(express.json());

app.post("/plain", async (req, res) => {
  const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined }); //~ ts-http-serving
  res.on("close", () => transport.close());
  await build().connect(transport);
  await transport.handleRequest(req, res, req.body);
});

app.post("/owned", async (req, res) => {
  const server = build(req.header("x-owner"));
  const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined }); //~ ts-http-serving
  await server.connect(transport);
  await transport.handleRequest(req, res, req.body);
});
