import { InMemoryTransport } from "@modelcontextprotocol/sdk/inMemory.js";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";

console.info("loaded"); //~ stray-stdout

function count() {
  return new Promise((resolve) => {
    process.stdout.write("counting\n"); //~ stray-stdout
    resolve({ content: [] });
  });
}

export function report() {
  console.log("3 books are out");
}

export async function connect(server, transport) {
  await server.connect(transport);
}

export async function forEmbedding(server) {
  console.log("embedded");
  await connect(server, new InMemoryTransport());
}

export async function serve() {
  const server = new McpServer({ name: "library", version: "1.0.0" });
  server.registerTool("count", {}, count);
  await connect(server, new StdioServerTransport());
  console.debug("ready"); //~ stray-stdout
}
