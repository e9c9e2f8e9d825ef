import { server } from "./server.js";

server.registerTool("b", {}, async () => ({ content: [] }));
