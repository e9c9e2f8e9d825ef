import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import type { Tool } from "@modelcontextprotocol/sdk/types.js";

const TIDES = ["high", "low"] as const;
const declared: Tool = {
  name: "tide",
  inputSchema: {
    type: "object",
    properties: { tide: { enum: TIDES }, unit: { enum: ["m"] as const } },
  },
};
const frozen = {
  name: "depth",
  inputSchema: { type: "object", required: ["port"] },
} as const;

export const first = new Server({ name: "first", version: "1.0.0" });
first.setRequestHandler(ListToolsRequestSchema, () => ({ tools: [declared] }));

export const second = new Server({ name: "second", version: "1.0.0" });
second.setRequestHandler(ListToolsRequestSchema, () => ({ tools: [frozen] }));
