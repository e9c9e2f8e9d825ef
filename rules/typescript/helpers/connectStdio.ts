import { McpServer, type Server } from "@modelcontextprotocol/server";
import type { Transport } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";

type AnyServer = McpServer | Server;

/** Like `server.connect(transport)` on stdio, for old and new clients. */
export function connectStdio(server: AnyServer, transport: Transport) {
  const inner = server instanceof McpServer ? server.server : server;
  const { onclose, onerror } = transport;
  const report = (error: Error) => onerror?.(error);
  let onServerClose = inner.onclose;

  // The server is not connected until the client's first message.
  const waiting = new Set<() => Promise<void>>();
  const notify = inner.notification.bind(inner);
  inner.notification = async (...args) => {
    if (inner.transport) await notify(...args);
    else waiting.add(() => notify(...args));
  };

  const provide = (client: { era: string }) => {
    // A client may try server/discover and then fall back to initialize. That
    // closes the server once, and leaves it with the wrong protocol version.
    onServerClose = inner.onclose ?? onServerClose;
    delete inner.onclose;
    if (client.era === "legacy") {
      Reflect.set(inner, "_negotiatedProtocolVersion", undefined);
      setTimeout(() => waiting.forEach((send) => void send().catch(report)));
    }
    return server;
  };
  serveStdio(provide, { transport, onerror: report });

  const disconnect = transport.onclose;
  transport.onclose = () => {
    disconnect?.();
    onclose?.();
    onServerClose?.();
  };
  return Promise.resolve();
}
