import {
  inputRequired,
  type InputRequiredResult,
  inputResponse,
  type ListRootsResult,
  type ServerContext,
} from "@modelcontextprotocol/server";

// The roots of the client, or else the request for the handler to return.
// The handler is then called again from the top, with the roots.
export function askRoots(
  ctx: ServerContext,
): ListRootsResult | InputRequiredResult {
  const response = inputResponse(ctx.mcpReq.inputResponses, "roots");
  if (response.kind === "roots") {
    return { roots: response.roots };
  }
  return inputRequired({ inputRequests: { roots: inputRequired.listRoots() } });
}
