import type Type from "typebox";
import { readText } from "../../config/operator.ts";
import { parsePolicyFile } from "../../config/policy.ts";
import { InputError } from "../../contracts/common/errors.ts";
import { validated } from "../../contracts/common/validate.ts";
import type { Policy } from "../../contracts/settings/policy.ts";

/** `what` completes "FILE is not …". */
export function readJsonFile<Schema extends Type.TSchema>(
  path: string,
  schema: Schema,
  what: string,
): Type.Static<Schema> {
  const text = readText(path);
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    throw new InputError(`${path} is not ${what}: it is not JSON saved as UTF-8.`);
  }
  return validated(schema, value, `${path} is not ${what}`);
}

export function readPolicyFile(path: string): Policy {
  return parsePolicyFile(path, readText(path));
}
