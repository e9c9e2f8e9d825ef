import {
  type CreateMessageRequestParams,
  type CreateMessageResult,
  inputRequired,
  type InputRequiredResult,
  inputResponse,
  type ServerContext,
} from "@modelcontextprotocol/server";

// The reply of the model, or else the request for the handler to return.
// The handler is then called again from the top, with the reply.
export function askModel(
  ctx: ServerContext,
  request: CreateMessageRequestParams,
): CreateMessageResult | InputRequiredResult {
  const response = inputResponse(ctx.mcpReq.inputResponses, "model");
  if (response.kind === "sampling") {
    return response.result as CreateMessageResult;
  }
  const model = inputRequired.createMessage(request);
  return inputRequired({ inputRequests: { model } });
}
