import { McpServer } from "@modelcontextprotocol/server";

export const server = new McpServer({ name: "tides", version: "1" });
