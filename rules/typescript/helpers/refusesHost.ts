import type { IncomingMessage, ServerResponse } from "node:http";

type Incoming = Pick<IncomingMessage, "headers">;
type Outgoing = Pick<ServerResponse, "writeHead" | "end">;

interface HostCheck {
  enableDnsRebindingProtection?: boolean | undefined;
  allowedHosts?: string[] | undefined;
  allowedOrigins?: string[] | undefined;
}

/** Repeats the transport's check of Host and Origin, and answers a refusal. */
export function refusesHost(req: Incoming, res: Outgoing, check: HostCheck) {
  const { host, origin } = req.headers;
  const { allowedHosts, allowedOrigins } = check;
  let message = "";
  if (allowedHosts?.length && !(host && allowedHosts.includes(host))) {
    message = `Invalid Host header: ${host}`;
  } else if (allowedOrigins?.length && origin) {
    if (allowedOrigins.includes(origin)) return false;
    message = `Invalid Origin header: ${origin}`;
  }
  if (!check.enableDnsRebindingProtection || !message) return false;
  const error = { code: -32000, message };
  res.writeHead(403, { "Content-Type": "application/json" });
  res.end(JSON.stringify({ jsonrpc: "2.0", error, id: null }));
  return true;
}
