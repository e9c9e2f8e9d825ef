import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { z } from "zod";

const server = new Server({ name: "tides", version: "1" });
server.setRequestHandler(z.object({ method: z.literal("tides/next") }), () => ({})); //~ ts-handler-schema
