import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { z } from "zod";

const reply = (text: string) => ({
  content: [{ type: "text" as const, text }],
});
const moor = {
  name: "moor",
  shape: { boat: z.string().default("Tern") },
  run: async (args: { boat: string }) => reply(args.boat),
};
const sound = {
  name: "sound",
  shape: { fathoms: z.number() },
  run: async (args: { fathoms: number }) => reply(`${args.fathoms}`),
};

export const server = new McpServer({ name: "table", version: "1.0.0" });
for (const tool of [moor, sound]) {
  server.tool(tool.name, tool.shape, tool.run);
}
