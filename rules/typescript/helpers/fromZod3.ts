import type { StandardSchemaWithJSON } from "@modelcontextprotocol/server";
import { zodToJsonSchema } from "zod-to-json-schema";
import { ZodObject, type ZodRawShape, type ZodTypeAny } from "zod/v3";

type Fields = ZodTypeAny | ZodRawShape;
type Typed<S extends ZodTypeAny> = StandardSchemaWithJSON<unknown, S["_type"]>;
// For a loop over a table of tools. A shape that is still generic does not fit.
type Known<S> = S & (S extends unknown ? unknown : never);
type Each<S> = S extends ZodRawShape ? Typed<ZodObject<S>> : never;
type Adapted = StandardSchemaWithJSON | undefined;

function isSchema(fields: Fields): fields is ZodTypeAny {
  return typeof fields["safeParseAsync"] === "function";
}

export function fromZod3<S extends ZodTypeAny>(schema: S): Typed<S>;
export function fromZod3<S extends ZodRawShape>(shape: Known<S>): Each<S>;
export function fromZod3<S extends ZodRawShape>(shape: S): Typed<ZodObject<S>>;
export function fromZod3(fields: Fields | undefined): Adapted;
/** Lets the SDK list and check a zod 3 schema or shape as version 1 did. */
export function fromZod3(fields: Fields | undefined): Adapted {
  if (!fields) return undefined;
  const schema = isSchema(fields) ? fields : ZodObject.create(fields);
  const describe = (pipeStrategy: "input" | "output") => () => ({
    ...zodToJsonSchema(schema, { strictUnions: true, pipeStrategy }),
  });
  return {
    // The SDK looks in `shape` for prompt arguments that can be completed.
    ...("shape" in schema && { shape: schema.shape }),
    "~standard": {
      version: 1,
      vendor: "zod3",
      jsonSchema: { input: describe("input"), output: describe("output") },
      async validate(value) {
        const parsed = await schema.safeParseAsync(value);
        if (!parsed.success) return { issues: parsed.error.issues };
        return { value: parsed.data as unknown };
      },
    },
  };
}
