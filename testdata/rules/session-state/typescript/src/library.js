import { McpServer } from "@modelcontextprotocol/server";

const bookmarks = new Map();
const everyLoan = [];
let catalogue;

class Desk {
  visits = 0;
  count() {
    return ++this.visits; //~ session-state
  }
}

class Catalogue {
  searches = [];
  note(search) {
    this.searches.push(search);
  }
}

function bookmarkOf(reader) {
  return bookmarks.get(reader);
}

export function createServer() {
  const server = new McpServer({ name: "library", version: "1.0.0" });
  const desk = new Desk();
  const loans = [];
  let branch;
  let index;
  catalogue ??= new Catalogue();

  server.registerTool("lend", {}, () => loans.push("Emma")); //~ session-state
  server.registerTool("choose", {}, () => (branch = "north")); //~ session-state
  server.registerTool("visit", {}, () => desk.count());
  server.registerTool("look_up", {}, async () => (index ??= await fetch("index.json"))); //~ session-state
  server.registerTool("resume", {}, (ctx) => bookmarkOf(ctx.sessionId ?? "guest")); //~ session-state
  server.registerTool("report", {}, ({ sessionId }) => fetch("/seen", { body: sessionId })); //~ session-state
  server.registerTool("unlock", {}, () => {
    server.registerTool("archive", {}, () => branch); //~ session-dependent-list
  });

  server.registerTool("shared", {}, (ctx) => {
    console.error("called in", ctx.sessionId);
    const lines = [];
    lines.push("lent");
    everyLoan.push("Emma");
    catalogue.note("Emma");
    return lines;
  });
  return server;
}
