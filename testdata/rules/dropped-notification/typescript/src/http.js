import { NodeStreamableHTTPServerTransport, toNodeHandler } from "@modelcontextprotocol/node";
import { createMcpHandler, isLegacyRequest } from "@modelcontextprotocol/server";
import express from "express";
import { createServer } from "./library.js";

export const handler = createMcpHandler(createServer);
const modern = toNodeHandler(handler);

express().post("/mcp", async (req, res) => {
  if (!(await isLegacyRequest(req))) return modern(req, res, req.body);
  const transport = new NodeStreamableHTTPServerTransport({ sessionIdGenerator: () => crypto.randomUUID() });
  await createServer().connect(transport);
  await transport.handleRequest(req, res, req.body);
});
