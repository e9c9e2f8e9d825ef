import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { z } from "zod";
import { zodToJsonSchema } from "zod-to-json-schema";

const server = new Server({ name: "tides", version: "1" });
server.setRequestHandler(ListToolsRequestSchema, async () => ({
  tools: [ //~ ts-result-type
    { name: "a", inputSchema: { type: "object", properties: { depth: { type: "number" } } } },
    { name: "b", inputSchema: zodToJsonSchema(z.object({ site: z.string() })) }, //~ ts-result-type
  ],
}));
