import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";

const key = process.env.KEY;
if (!key) process.exit(1);

// The one server.
const server = new McpServer({ name: "tides", version: "1" });
let calls = 0;
server.registerTool("count", {}, () => ({ content: [{ type: "text", text: `${key.length}
${++calls}` }] }));

const transport = new StdioServerTransport();
await server.connect(transport); //~ ts-stdio-serving
