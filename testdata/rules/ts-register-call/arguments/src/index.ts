import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { z } from "zod";
import { READS, site } from "./shapes.js";

const done = async () => ({ content: [] });
const server = new McpServer({ name: "tides", version: "1" });

server.tool("bare", done); //~ ts-register-call
server.tool("shape", site, done); //~ ts-register-call
server.tool("annotated", "Reads", READS, done); //~ ts-register-call
server.tool("empty", {}, done); //~ ts-register-call
server.tool( //~ ts-register-call
  "commented",
  "First line " + // shown to the model
    `and a
second`,
  { metres: z.number() }, // the arguments
  done,
);
server.resource("chart", "tides://chart", async () => ({ contents: [] })); //~ ts-register-call
server.prompt("plan", "Plan a trip", site, () => ({ messages: [] })); //~ ts-register-call

const shed = { tool: (name: string, use: () => void) => use() };
shed.tool("spade", () => {});
