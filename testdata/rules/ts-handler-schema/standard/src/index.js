import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { ListToolsRequestSchema as List } from "@modelcontextprotocol/sdk/types.js";

const server = new Server({ name: "tides", version: "1" });
server.setRequestHandler(List, () => ({ tools: [] })); //~ ts-handler-schema
