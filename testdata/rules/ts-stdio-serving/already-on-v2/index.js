import { InMemoryTransport, McpServer } from "@modelcontextprotocol/server";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";

const build = () => new McpServer({ name: "tides", version: "1" });
await build().connect(InMemoryTransport.createLinkedPair()[0]);
await build().connect(new StdioServerTransport()); //~ ts-stdio-serving
