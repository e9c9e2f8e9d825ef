import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";

const tools = [{ name: "a", inputSchema: { type: "object" } }]; //~ ts-result-type
const reply = () => ({ content: [{ type: "text", text: "" }] }); //~ ts-result-type
export const unrelated = { content: [{ type: "text", text: "" }] };

const server = new Server({ name: "tides", version: "1" });
server.setRequestHandler(ListToolsRequestSchema, () => ({ tools }));
server.setRequestHandler(CallToolRequestSchema, ({ params }) =>
  params.name ? reply() : { content: [{ type: "text", text: "" }] },
);
