import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";

const server = new McpServer({ name: "tides", version: "1" });
const user = (context) => context.authInfo?.clientId; //~ ts-context
const stop = (either) => either.signal; //~ ts-context
stop({ signal: "red" });

server.registerTool("a", {}, async (extra) => {
  const { signal, sendNotification } = extra; //~ ts-context
  const isBlank = extra.requestInfo?.headers.region === ""; //~ ts-context
  const all = extra.requestInfo?.headers; //~ ts-context
  return [user(extra), stop(extra), signal, sendNotification, isBlank, all];
});
server.registerTool("b", {}, ({ requestId, authInfo }) => [requestId, authInfo]); //~ ts-context
server.registerTool("c", { inputSchema: {} }, (args) => args.signal);
