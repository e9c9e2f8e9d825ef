import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import express from "express";
import { build } from "./build.js";

const app = express();
app.use(express.json());

app.post("/east", async (req, res) => {
  const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined }); //~ ts-http-serving
  await build("east").connect(transport);
  await transport.handleRequest(req, res, req.body);
});

app.post("/west", async (req, res) => {
  const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined }); //~ ts-http-serving
  await build("west").connect(transport);
  await transport.handleRequest(req, res, req.body);
});
