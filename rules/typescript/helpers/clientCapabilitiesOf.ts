import {
  CLIENT_CAPABILITIES_META_KEY,
  type ClientCapabilities,
  type Server,
  type ServerContext,
} from "@modelcontextprotocol/server";

/** A new client sends its capabilities with each request, and an older one once. */
export function clientCapabilitiesOf(
  server: Server,
  ctx: ServerContext,
): ClientCapabilities | undefined {
  const sent: Record<string, unknown> = ctx.mcpReq.envelope ?? {};
  const value =
    sent[CLIENT_CAPABILITIES_META_KEY] ?? server.getClientCapabilities();
  return value as ClientCapabilities | undefined;
}
