import type { ToolCallback } from "@modelcontextprotocol/sdk/server/mcp.js";
import { z } from "zod";

const shape = { n: z.number() };
export const double: ToolCallback<typeof shape> = ({ n }) => ({ content: [{ type: "text", text: `${n * 2}` }] }); //~ ts-schema
export const nothing: ToolCallback = () => ({ content: [] });
