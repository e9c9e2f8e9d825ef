import { Client } from "@modelcontextprotocol/sdk/client/index.js";

const client = new Client({ name: "a", version: "1" });
await client.callTool({ name: "a" }, undefined, { timeout: 9 }); //~ ts-changed-member
await client.callTool({ name: "a" });
