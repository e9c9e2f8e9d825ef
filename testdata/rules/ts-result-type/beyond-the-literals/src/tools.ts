export const depth = {
  name: "depth",
  inputSchema: { type: "object", required: ["port"] },
} as const;

function failure(text: string) {
  return { content: [{ type: "text", text }] }; //~ ts-result-type
}

export async function sound(): Promise<{ content: { type: string; text: string }[] }> { //~ ts-result-type
  return failure("no chart");
}
