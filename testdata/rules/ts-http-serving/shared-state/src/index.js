import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import express from "express";

function build() {
  let calls = 0;
  const server = new McpServer({ name: "tides", version: "1" });
  server.registerTool("count", {}, () => ({ content: [{ type: "text", text: String(++calls) }] }));
  return server;
}

const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined }); //~ ts-http-serving
await build().connect(transport);
express().post("/mcp", (req, res) => transport.handleRequest(req, res));
