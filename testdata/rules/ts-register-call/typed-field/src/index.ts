import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";

interface Host {
  mcp: McpServer;
}

export function addPrompts({ mcp }: Host, name: string) {
  mcp.prompt(name, () => ({ messages: [] })); //~ ts-register-call
}
