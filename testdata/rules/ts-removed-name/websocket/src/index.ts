import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { WebSocketClientTransport } from "@modelcontextprotocol/sdk/client/websocket.js"; //~ ts-removed-name

await new Client({ name: "a", version: "1" }).connect(new WebSocketClientTransport(new URL("ws://localhost")));
