import { McpError, type Tool, ToolSchema } from "@modelcontextprotocol/sdk/types.js"; //~ ts-import
import type { ResourceTemplate } from "@modelcontextprotocol/sdk/types"; //~ ts-import
export { ErrorCode } from "@modelcontextprotocol/sdk/types.js"; //~ ts-import

// import { Server } from "@modelcontextprotocol/sdk/server/index.js";
export const parts = { McpError, ToolSchema };
export type Listed = Tool | ResourceTemplate;
export const load = async () => (await import("@modelcontextprotocol/sdk/server/sse.js")).SSEServerTransport; //~ ts-import
