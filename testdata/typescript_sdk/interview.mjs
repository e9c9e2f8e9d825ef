// Asks each server of the project in the working folder the same questions, and prints the answers as JSON.
// The arguments are the clients to play: "legacy", "modern", and "fallback", which tries server/discover first.
import { spawn } from "node:child_process";
import { once } from "node:events";
import http from "node:http";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { pathToFileURL } from "node:url";

const STDIO = ["dist/hooks.js", "dist/lowlevel.js", "plain/commonjs.js"];
const HTTP = ["dist/sessions.js", "dist/bare-http.js", "dist/shared-server.js", "dist/web.js"];
const MODERN = "2026-07-28";
const clientInfo = { name: "interview", version: "1" };
const _meta = {
  "io.modelcontextprotocol/protocolVersion": MODERN,
  "io.modelcontextprotocol/clientInfo": clientInfo,
  "io.modelcontextprotocol/clientCapabilities": {},
};
const HELLO = { protocolVersion: "2025-11-25", capabilities: {}, clientInfo };

async function interview(ask, client) {
  if (client !== "legacy") await ask("server/discover", { _meta });
  if (client !== "modern") await ask("initialize", HELLO);
  const envelope = client === "modern" ? { _meta } : {};
  const { result } = await ask("tools/list", envelope);
  const moor = async (args) => {
    const reply = await ask("tools/call", { name: "moor", arguments: args, ...envelope });
    return reply.error?.message ?? reply.result.content[0].text;
  };
  const described = ({ name, description, inputSchema: { properties, required } }) => ({ name, description, properties, required });
  return {
    tools: result.tools.map(described),
    moored: await moor({ boat: "Tern" }),
    asksForName: (await moor({})).includes("Name the boat"),
  };
}

async function overStdio(script, client) {
  const child = spawn(process.execPath, [script], { stdio: ["pipe", "pipe", "inherit"] });
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  let id = 0;
  async function ask(method, params) {
    child.stdin.write(JSON.stringify({ jsonrpc: "2.0", id: ++id, method, params }) + "\n");
    for (;;) {
      const message = JSON.parse((await lines.next()).value);
      if (message.id === id) return message;
    }
  }
  try {
    return await interview(ask, client);
  } finally {
    child.kill();
  }
}

async function overHttp(script, client) {
  const module = await import(pathToFileURL(script));
  const fromWeb = async (req, res) => {
    const request = new Request("http://harbour.test/mcp", { method: "POST", headers: req.headers, body: await text(req) });
    const response = await module.fetch(request);
    res.writeHead(response.status, Object.fromEntries(response.headers)).end(await response.text());
  };
  const server = http.createServer(module.default ?? fromWeb).listen(0, "127.0.0.1");
  await once(server, "listening");
  let session = {};
  async function post(method, params, more) {
    const modern = { "mcp-protocol-version": MODERN, "mcp-method": method, ...(params.name && { "mcp-name": params.name }) };
    const headers = {
      host: "harbour.test",
      accept: "application/json, text/event-stream",
      "content-type": "application/json",
      "x-flag": "Faroes",
      "x-keeper": "Oda",
      ...(params._meta && modern),
      ...more,
    };
    const request = http.request({ host: "127.0.0.1", port: server.address().port, path: "/mcp", method: "POST", headers });
    const [response] = await once(request.end(JSON.stringify({ jsonrpc: "2.0", id: 1, method, params })), "response");
    return { response, body: await text(response) };
  }
  async function ask(method, params) {
    const { response, body } = await post(method, params, session);
    if (response.headers["mcp-session-id"]) session = { "mcp-session-id": response.headers["mcp-session-id"] };
    return JSON.parse(body.match(/^data: (.+)$/m)?.[1] ?? body);
  }
  const opening = client === "modern" ? ["server/discover", { _meta }] : ["initialize", HELLO];
  const status = async (headers) => (await post(...opening, headers)).response.statusCode;
  try {
    return {
      ...(await interview(ask, client)),
      foreignHost: await status({ host: "elsewhere.test" }),
      noKeeper: await status({ "x-keeper": "" }),
    };
  } finally {
    server.close();
    server.closeAllConnections();
  }
}

const answers = {};
for (const client of process.argv.slice(2)) {
  answers[client] = {};
  for (const script of STDIO) answers[client][script] = await overStdio(script, client);
  for (const script of HTTP) answers[client][script] = await overHttp(script, client);
}
console.log(JSON.stringify(answers));
