import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js"; //~ ts-import
import { addTools } from "tools";
import { ABOUT } from "@/words";

const server = new McpServer({ name: "tides", version: "1" });
addTools(server, ABOUT);
