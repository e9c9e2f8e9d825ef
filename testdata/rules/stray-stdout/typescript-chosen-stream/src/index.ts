import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";

const isPiped = !process.argv.includes("--http");

function note(text: string) {
  const write = isPiped ? console.error : console.log; //~ stray-stdout
  write(text);
}

function report(isFailure: boolean, text: string) {
  if (isFailure) console.error(text);
  else console.log(text); //~ stray-stdout
}

note("starting");
report(false, "ready");
await new McpServer({ name: "tides", version: "1" }).connect(new StdioServerTransport());
