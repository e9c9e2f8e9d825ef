import { McpError } from "@modelcontextprotocol/sdk/types.js";
