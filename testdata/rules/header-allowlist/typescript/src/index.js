import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";

const createServer = () => new McpServer({ name: "library", version: "1.0.0" });
export const handler = createMcpHandler(createServer);

const headers = ["Content-Type", "Mcp-Session-Id"]; //~ header-allowlist
export const forExpress = { allowedHeaders: headers };
export const exposed = { exposedHeaders: ["Mcp-Session-Id"] };
export const open = { allowHeaders: ["*"] };

export function byHand(response) {
  response.setHeader("access-control-allow-headers", "Content-Type, Authorization"); //~ header-allowlist
}
