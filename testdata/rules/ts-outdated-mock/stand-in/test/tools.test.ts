import { addTools } from "../src/tools.js";

addTools({ tool: () => {} } as never); //~ ts-outdated-mock
export const shed = { tool: "spade" };
