import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";

export function build(owner?: string) {
  return new McpServer({ name: owner ?? "tides", version: "1" });
}
