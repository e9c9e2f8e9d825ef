import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";

serveStdio(() => {
  const server = new McpServer({ name: "library", version: "1.0.0" });
  server.server.setRequestHandler("logging/setLevel", () => ({})); //~ deprecated-logging
  server.server.setRequestHandler("resources/subscribe", () => ({})); //~ resource-subscription
  server.registerTool("lend", {}, async () => {
    await server.sendLoggingMessage({ level: "info", data: "lent" }); //~ deprecated-logging
    await server.server.ping(); //~ legacy-ping
  });
  return server;
});
