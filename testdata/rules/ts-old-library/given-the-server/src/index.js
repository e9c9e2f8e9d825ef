import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { inspect } from "node:util";
import { addBilling } from "billing-tools";

const server = new McpServer({ name: "tides", version: "1" });
addBilling(server); //~ ts-old-library
inspect(server);
