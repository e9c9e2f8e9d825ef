import { type CallToolResult, McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { z } from "zod";

const say = (text: string) => ({ content: [{ type: "text" as const, text }] });

function createServer() {
  const server = new McpServer({ name: "library", version: "1.0.0" });

  server.registerTool(
    "renew",
    { inputSchema: z.object({ title: z.string() }) },
    async ({ title }): Promise<CallToolResult> => {
      if (title.trim() === "") return say("which book?");
      const period = await server.server.elicitInput({ //~ client-question
        message: `Renew ${title} for how long?`,
        requestedSchema: {
          type: "object",
          properties: { weeks: { type: "integer" } },
        },
      });
      return say(`${period.action} ${period.content?.weeks}`);
    },
  );

  server.registerTool("suggest", {}, async () => {
    const suggestion = await server.server.createMessage({ //~ client-question
      messages: [{ role: "user", content: { type: "text", text: "A book?" } }],
      maxTokens: 20,
    });
    return say(suggestion.model);
  });

  server.registerTool("shelves", {}, async () => {
    // Each root is a shelf.
    const { roots } = await server.server.listRoots(); //~ client-question
    return say(roots.map((root) => root.uri).join(" "));
  });

  return server;
}

serveStdio(createServer);
