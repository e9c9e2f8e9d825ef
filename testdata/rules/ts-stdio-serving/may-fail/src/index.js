import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { build } from "./build.js";

await build().connect(new StdioServerTransport()); //~ ts-stdio-serving
