import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";

const sure = { message: "Sure?", requestedSchema: { type: "object", properties: {} } };
const loans = [];

async function confirm(server) {
  return (await server.server.elicitInput(sure)).action === "accept"; //~ client-question
}

serveStdio(({ era }) => {
  const server = new McpServer({ name: "library", version: "1.0.0" });
  server.registerTool("after_an_effect", {}, async () => {
    loans.push("Emma");
    return await server.server.elicitInput(sure); //~ client-question
  });
  server.registerTool("in_a_loop", {}, async () => {
    for (const loan of loans) {
      await server.server.elicitInput(sure); //~ client-question
    }
  });
  server.registerTool("with_a_fallback", {}, async () => {
    try {
      return await server.server.elicitInput(sure); //~ client-question
    } catch {
      return { content: [] };
    }
  });
  server.registerTool("in_a_helper", {}, () => confirm(server));
  server.registerTool("by_hand", {}, (ctx) => ctx.mcpReq.send({ method: "elicitation/create", params: sure })); //~ client-question
  server.registerTool("for_old_clients", {}, async () => {
    if (era === "legacy") await server.server.elicitInput(sure);
  });
  server.registerTool("of_a_chat", {}, () => ({ createMessage() {} }).createMessage("hello"));
  return server;
});
