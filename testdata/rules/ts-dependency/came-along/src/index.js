import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import cors from "cors"; //~ ts-dependency
import { z } from "zod"; //~ ts-dependency
import fs from "node:fs";

export const parts = [McpServer, cors, z, fs];
