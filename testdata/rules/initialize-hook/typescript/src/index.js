import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { warmUp } from "catalogue";

let shelves = [];

export function withRoots() {
  const server = new McpServer({ name: "library", version: "1.0.0" });
  server.server.oninitialized = async () => { //~ initialize-hook
    shelves = (await server.server.listRoots()).roots;
  };
  return server;
}

export function withUnknownWork() {
  const server = new McpServer({ name: "library", version: "1.0.0" });
  server.server.setNotificationHandler("notifications/initialized", () => warmUp()); //~ initialize-hook
  return server;
}

export function withALog() {
  const server = new McpServer({ name: "library", version: "1.0.0" });
  server.server.oninitialized = () => {
    const client = server.server.getClientVersion();
    console.error(`hello, ${JSON.stringify(client)}`);
  };
  return server;
}

serveStdio(withRoots);
