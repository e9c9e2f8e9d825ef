import { McpServer } from "@modelcontextprotocol/server";
import { handler } from "./http.js";

export function createServer() {
  const server = new McpServer({ name: "library", version: "1.0.0" });
  server.registerTool("shelve", {}, () => {
    server.sendResourceListChanged(); //~ dropped-notification
    server.sendPromptListChanged();
    handler.notify.promptsChanged();
  });
  return server;
}
