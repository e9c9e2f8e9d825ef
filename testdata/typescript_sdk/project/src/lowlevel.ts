import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import {
  CallToolRequestSchema,
  ErrorCode,
  ListToolsRequestSchema,
  McpError,
} from "@modelcontextprotocol/sdk/types.js";

interface Reply {
  content: { type: string; text: string }[];
}

const TOOLS = [
  {
    name: "moor",
    inputSchema: { type: "object", properties: { boat: { type: "string" } } },
  },
  {
    name: "sail",
    inputSchema: { type: "object", properties: { port: { type: "string" } } },
  },
];

function reply(text: string): Reply {
  return { content: [{ type: "text", text }] };
}

class Harbour {
  private server = new Server(
    { name: "lowlevel", version: "1.0.0" },
    { capabilities: { tools: {} } },
  );

  async run() {
    this.server.setRequestHandler(ListToolsRequestSchema, async () => ({
      tools: TOOLS,
    }));
    this.server.setRequestHandler(CallToolRequestSchema, async (request) => {
      const boat = request.params.arguments?.boat;
      if (!boat) throw new McpError(ErrorCode.InvalidParams, "Name the boat");
      return { ...reply(`moored ${boat}`) };
    });
    await this.server.connect(new StdioServerTransport());
  }
}

await new Harbour().run();
