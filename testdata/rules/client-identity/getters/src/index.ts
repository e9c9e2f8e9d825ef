import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";

const say = (text: string) => ({ content: [{ type: "text" as const, text }] });

function isInteractive(server: McpServer) {
  return Boolean(server.server.getClientCapabilities()?.elicitation); //~ client-identity
}

function createServer() {
  const server = new McpServer({ name: "library", version: "1.0.0" });

  server.registerTool("reader", {}, async () => {
    const name = server.server.getClientVersion()?.name; //~ client-identity
    const hasRoots = server.server.getClientCapabilities()?.roots; //~ client-identity
    return say(`${name} ${hasRoots ? "with" : "without"} shelves`);
  });

  server.registerTool("mode", {}, async () => say(`${isInteractive(server)}`));

  server.server.oninitialized = () => {
    console.error("serving", server.server.getClientVersion());
  };

  return server;
}

serveStdio(createServer);
