import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";

const createServer = () => new McpServer({ name: "library", version: "1.0.0" });
export const handler = createMcpHandler(createServer);

export const open = new Set(["initialize", "tools/list"]); //~ method-allowlist
export const mended = ["initialize", "server/discover", "ping"];
export const ofAnEditor = ["initialize", "shutdown"];

export const needsToken = (method) => method !== "initialize" && method !== "ping"; //~ method-allowlist
