import { z } from "zod";

export const site = { title: z.string() };
export const READS = { title: "Depth", readOnlyHint: true };
