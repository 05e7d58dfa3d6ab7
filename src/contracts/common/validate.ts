import { Ajv, type ErrorObject } from "ajv";
import formats from "ajv-formats";
import type Type from "typebox";
import { InputError } from "./errors.ts";
import { precompiled } from "./precompiled.ts";

export interface Violation {
  /** Keys and indexes from the top of the value down to the fault. */
  path: string[];
  message: string;
}

// Our own schemas need no check against the meta-schema, which costs more to compile than all of them.
const ajv = new Ajv({ validateSchema: false, meta: false, verbose: true, code: { optimize: false } });
formats.default(ajv, ["date-time"]);

const TYPE_NAMES: Record<string, string> = {
  array: "a list",
  boolean: "true or false",
  integer: "a whole number",
  number: "a number",
  object: "a mapping",
  string: "text",
};

function describe(error: ErrorObject): Violation {
  const path = error.instancePath
    .split("/")
    .slice(1)
    .map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~"));
  switch (error.keyword) {
    case "additionalProperties": {
      const known = Object.keys(error.parentSchema?.properties ?? {}).join(", ");
      return { path: [...path, error.params.additionalProperty], message: `is an unknown key (known keys: ${known})` };
    }
    case "required":
      return { path: [...path, error.params.missingProperty], message: "is missing" };
    case "enum":
      return { path, message: `must be one of ${error.params.allowedValues.join(", ")}` };
    case "type":
      return { path, message: `must be ${TYPE_NAMES[error.params.type] ?? error.params.type}` };
    default:
      return { path, message: error.message ?? "is not valid" };
  }
}

/** The first fault in `value`. It never quotes the value, which may be a secret. */
export function violationOf(schema: Type.TSchema, value: unknown): Violation | undefined {
  if (precompiled(schema)?.(value)) return undefined;
  const validate = ajv.compile(schema);
  if (validate(value)) return undefined;
  // A union reports a fault for each branch; the deepest is the branch that the writer meant.
  return (validate.errors ?? []).map(describe).reduce((a, b) => (b.path.length > a.path.length ? b : a));
}

export function formatViolation({ path, message }: Violation): string {
  return `${path.length > 0 ? path.join(".") : "the top level"} ${message}`;
}

/** Returns `value`, typed, or throws an `InputError` that starts with `subject`. */
export function validated<Schema extends Type.TSchema>(
  schema: Schema,
  value: unknown,
  subject: string,
): Type.Static<Schema> {
  const violation = violationOf(schema, value);
  if (violation) throw new InputError(`${subject}: ${formatViolation(violation)}`);
  return value as Type.Static<Schema>;
}
