import { McpServer, type Server } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";

/** Serves a server that is already built on stdio, to old and new clients. */
export function serveInstance(server: McpServer | Server): void {
  const inner = server instanceof McpServer ? server.server : server;
  serveStdio(({ era }) => {
    // A client may try server/discover and then fall back to initialize. The
    // SDK has no public way to undo what the first request settled.
    if (era === "legacy") {
      Reflect.set(inner, "_negotiatedProtocolVersion", undefined);
    }
    return server;
  });
}
