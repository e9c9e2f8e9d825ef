import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { buildServer } from "./tools.js";

const server = buildServer();
server.server.onclose = () => process.exit(3);

await server.connect(new StdioServerTransport());
await server.sendLoggingMessage({ level: "info", data: "open" });
