import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";

export function build() {
  if (!process.env.KEY) throw new Error("no key");
  return new McpServer({ name: "tides", version: "1" });
}
