import {
  CLIENT_INFO_META_KEY,
  type Implementation,
  type Server,
  type ServerContext,
} from "@modelcontextprotocol/server";

/** A new client sends its name with each request, and an older one once. */
export function clientInfoOf(
  server: Server,
  ctx: ServerContext,
): Implementation | undefined {
  const sent: Record<string, unknown> = ctx.mcpReq.envelope ?? {};
  const value = sent[CLIENT_INFO_META_KEY] ?? server.getClientVersion();
  return value as Implementation | undefined;
}
