import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";

const say = (text) => ({ content: [{ type: "text", text }] });
const server = new McpServer({ name: "library", version: "1.0.0" });

server.tool("renew", async () => {
  console.log("renewing");
  const period = await server.server.elicitInput({
    message: "For how long?",
    requestedSchema: { type: "object", properties: { weeks: { type: "integer" } } },
  });
  return say(`${period.action} ${period.content?.weeks}`);
});

server.tool("suggest", async () => {
  const { content } = await server.server.createMessage({
    messages: [{ role: "user", content: { type: "text", text: "A book?" } }],
    maxTokens: 20,
  });
  return say(content.text);
});

server.tool("shelves", async () => {
  return say((await server.server.listRoots()).roots[0].uri);
});

server.tool("reader", async () => {
  const hasRoots = Boolean(server.server.getClientCapabilities()?.roots);
  return say(`${server.server.getClientVersion()?.name} ${hasRoots}`);
});

await server.connect(new StdioServerTransport());
