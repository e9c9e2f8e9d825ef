import { SSEServerTransport } from "@modelcontextprotocol/sdk/server/sse.js";
import express from "express";
import { build } from "./build.js";

const app = express();
app.use(express.json());
app.get("/sse", (req, res) => build().connect(new SSEServerTransport("/post", res))); //~ ts-http-serving
