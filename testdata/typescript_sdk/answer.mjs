// Calls the tools of server.js as a "legacy" or a "modern" client, answers its questions, and prints what it heard.
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

const isModern = process.argv[2] === "modern";
const clientInfo = { name: "Ines", version: "1" };
const capabilities = { elicitation: { form: {} }, sampling: {}, roots: {} };
const _meta = {
  "io.modelcontextprotocol/protocolVersion": "2026-07-28",
  "io.modelcontextprotocol/clientInfo": clientInfo,
  "io.modelcontextprotocol/clientCapabilities": capabilities,
};
const CALLS = [
  ["renew", { action: "accept", content: { weeks: 3 } }],
  ["renew", { action: "decline" }],
  ["renew", { action: "accept", content: { weeks: "many" } }],
  ["suggest", { role: "assistant", model: "m", content: { type: "text", text: "Emma" } }],
  ["shelves", { roots: [{ uri: "file:///shelf" }] }],
  ["reader"],
];

const server = spawn(process.execPath, ["server.js"], { stdio: ["pipe", "pipe", "inherit"] });
const lines = createInterface({ input: server.stdout })[Symbol.asyncIterator]();
const send = (message) => server.stdin.write(JSON.stringify({ jsonrpc: "2.0", ...message }) + "\n");
const heard = { results: [], questions: [], noise: [] };
let id = 0;

async function request(method, params, reply) {
  send({ id: ++id, method, params: isModern ? { ...params, _meta } : params });
  for (;;) {
    const { value: line } = await lines.next();
    if (!line.startsWith("{")) {
      heard.noise.push(line);
      continue;
    }
    const message = JSON.parse(line);
    if (!message.method) return message.result;
    heard.questions.push(message.params?.message ?? message.method);
    send({ id: message.id, result: reply });
  }
}

if (!isModern) {
  await request("initialize", { protocolVersion: "2025-11-25", capabilities, clientInfo });
  send({ method: "notifications/initialized" });
}
for (const [name, reply] of CALLS) {
  let result = await request("tools/call", { name }, reply);
  for (const [key, question] of Object.entries(result.inputRequests ?? {})) {
    heard.questions.push(question.params?.message ?? question.method);
    result = await request("tools/call", { name, inputResponses: { [key]: reply } });
  }
  heard.results.push(result.isError ? "error" : result.content[0].text);
}
server.kill();
console.log(JSON.stringify(heard));
