import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { charts } from "charts";
import { depth } from "./tools.js";

const own = new Server({ name: "own", version: "1" });
own.setRequestHandler(ListToolsRequestSchema, async () => {
  const tools = [depth];
  return { tools }; //~ ts-result-type
});
own.setRequestHandler(CallToolRequestSchema, async () => ({ content: [{ type: "text", text: "7" }] }));

const foreign = new Server({ name: "foreign", version: "1" });
foreign.setRequestHandler(ListToolsRequestSchema, async () => ({
  tools: charts.map((chart) => chart.tool), //~ ts-result-type
}));
