import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { handle } from "hono/aws-lambda";

const createServer = () => new McpServer({ name: "library", version: "1.0.0" });

export const open = handle(createMcpHandler(createServer)); //~ serverless-listen
export const json = handle(createMcpHandler(createServer, { responseMode: "json" })); //~ serverless-listen
export const closed = handle(createMcpHandler(createServer, { maxSubscriptions: 0 }));
