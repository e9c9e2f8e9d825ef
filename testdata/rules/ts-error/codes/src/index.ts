import { ErrorCode, McpError } from "@modelcontextprotocol/sdk/types.js";

export function explain(error: Error) {
  if (error instanceof McpError && error.code === ErrorCode.ConnectionClosed) return "gone"; //~ ts-error
  if (error.message.startsWith("MCP error -32602")) return "bad"; //~ ts-error
  console.error("MCP error -", error);
  throw new McpError(ErrorCode.RequestTimeout, "slow"); //~ ts-error
}
