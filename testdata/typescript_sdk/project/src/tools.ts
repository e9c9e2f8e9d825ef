import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { z } from "zod";

const berth = {
  boat: z.string({ required_error: "Name the boat" }).describe("Its name"),
  nights: z.number().default(1).optional(),
  cargo: z.any(),
};

export function buildServer(keeper = "nobody") {
  const server = new McpServer(
    { name: "harbour", version: "1.0.0" },
    { capabilities: { logging: {} } },
  );
  server.tool("moor", "Moor a boat", berth, async (args, extra) => {
    extra.signal.throwIfAborted();
    const flag = extra.requestInfo?.headers["x-flag"];
    const text = JSON.stringify({ args, flag, keeper });
    return { content: [{ type: "text", text }] };
  });
  return server;
}
