import { completable } from "@modelcontextprotocol/sdk/server/completable.js";
import { z } from "zod";

export const port = completable(z.string().optional(), () => ["Bergen"]); //~ ts-schema
export const boat = completable(z.string(), () => ["Tern"]).optional();
