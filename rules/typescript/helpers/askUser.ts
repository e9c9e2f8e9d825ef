import {
  acceptedContent,
  type ElicitRequestFormParams,
  type ElicitResult,
  fromJsonSchema,
  inputRequired,
  type InputRequiredResult,
  inputResponse,
  type JsonSchemaType,
  type ServerContext,
} from "@modelcontextprotocol/server";

// The answer of the user, or else the question for the handler to return.
// The handler is then called again from the top, with the answer.
export function askUser(
  ctx: ServerContext,
  question: ElicitRequestFormParams,
): ElicitResult | InputRequiredResult {
  const responses = ctx.mcpReq.inputResponses;
  const response = inputResponse(responses, "user");
  if (response.kind !== "elicit") {
    const user = inputRequired.elicit(question);
    return inputRequired({ inputRequests: { user } });
  }
  if (response.action !== "accept" || !response.content) {
    return { action: response.action };
  }
  const schema = fromJsonSchema(question.requestedSchema as JsonSchemaType);
  const content = acceptedContent(responses, "user", schema);
  if (!content) {
    const problem = "does not match requested schema";
    throw new Error(`Elicitation response content ${problem}`);
  }
  return { action: "accept", content: content as ElicitResult["content"] };
}
