const { McpServer } = require("@modelcontextprotocol/sdk/server/mcp.js");
const stdio = require("@modelcontextprotocol/sdk/server/stdio.js");
const { z } = require("zod");

const server = new McpServer({ name: "commonjs", version: "1.0.0" });
const boat = z.string().min(1).describe("The boat's name");

server.tool("moor", "Moor a boat", { boat }, async (args, { requestId }) => ({
  content: [{ type: "text", text: `${args.boat}: ${typeof requestId}` }],
}));

server.connect(new stdio.StdioServerTransport()).catch(console.error);
