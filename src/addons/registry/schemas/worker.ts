import { createContext, Script } from "node:vm";
import { parentPort } from "node:worker_threads";
import { Ajv, type ErrorObject, type Options, type ValidateFunction } from "ajv";
import { Ajv2020 } from "ajv/dist/2020.js";
import formats from "ajv-formats";
import { messageOf } from "../../../contracts/common/errors.ts";
import type { SchemaFault } from "../../../contracts/registry/calls.ts";

/** Both are JSON texts. */
export interface Question {
  schema: string;
  value: string;
}
export type Answer = { faults: SchemaFault[] } | { unusable: string };

const LIMIT_MS = 2000;
const MAX_DEPTH = 64;
const [MAX_FAULTS, MAX_TEXT] = [5, 200];
const KEPT_VALIDATORS = 200;
const OPTIONS: Options = { strict: false, logger: false, ownProperties: true, code: { optimize: false } };

const judges = new Map([Ajv, Ajv2020].map((Dialect) => [Dialect, new Dialect(OPTIONS)]));
const validators = new Map<string, ValidateFunction>();

function isTooDeep(value: unknown, left: number = MAX_DEPTH): boolean {
  if (typeof value !== "object" || value === null) return false;
  return left === 0 || Object.values(value).some((item) => isTooDeep(item, left - 1));
}

function compile(text: string): ValidateFunction {
  const schema = JSON.parse(text);
  if (isTooDeep(schema)) throw new Error(`it is nested more than ${MAX_DEPTH} deep`);
  // Such a validator returns a promise, which would count as a pass.
  if (schema.$async) throw new Error("$async is not JSON Schema");
  const Dialect = `${schema.$schema}`.includes("draft-07") ? Ajv : Ajv2020;
  judges.get(Dialect)?.validateSchema(schema, true);
  // An instance of its own, so that no author's `$id` can stand for another's.
  const validate = formats.default(new Dialect({ ...OPTIONS, meta: false, validateSchema: false })).compile(schema);
  // A schema that only refers to itself overflows the stack here.
  validate(null);
  return validate;
}

function faultOf({ instancePath, message = "is not valid", params }: ErrorObject): SchemaFault {
  const key = params.additionalProperty ?? params.unevaluatedProperty;
  const [path, text] = key === undefined ? [instancePath, message] : [`${instancePath}/${key}`, "is an unknown key"];
  return { path: path.slice(0, MAX_TEXT), message: text.slice(0, MAX_TEXT) };
}

const sandbox = createContext({});
const RUN = new Script("work()");

/** The timeout also ends a regular expression that backtracks. */
function inTime<Result>(work: () => Result): Result {
  sandbox.work = work;
  try {
    return RUN.runInContext(sandbox, { timeout: LIMIT_MS });
  } catch (error) {
    const isLate = (error as { code?: string }).code === "ERR_SCRIPT_EXECUTION_TIMEOUT";
    throw isLate ? new Error(`it takes more than ${LIMIT_MS / 1000} s`) : error;
  }
}

function faultsOf(validate: ValidateFunction, text: string): SchemaFault[] {
  const whole = (message: string): SchemaFault[] => [{ path: "", message }];
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    return whole("is not JSON");
  }
  if (isTooDeep(value)) return whole(`is nested more than ${MAX_DEPTH} deep`);
  try {
    return inTime(() => validate(value)) ? [] : (validate.errors ?? []).slice(-MAX_FAULTS).map(faultOf);
  } catch (error) {
    return whole(`cannot be checked against the schema: ${messageOf(error)}`);
  }
}

function answer({ schema, value }: Question): Answer {
  try {
    const validate = validators.get(schema) ?? inTime(() => compile(schema));
    validators.delete(schema);
    validators.set(schema, validate);
    if (validators.size > KEPT_VALIDATORS) validators.delete(validators.keys().next().value ?? "");
    return { faults: faultsOf(validate, value) };
  } catch (error) {
    return { unusable: messageOf(error).slice(0, 2 * MAX_TEXT) };
  }
}

// The meta-schemas are compiled now, and not on some tool's time.
for (const judge of judges.values()) judge.validateSchema({});
parentPort?.on("message", (question: Question) => parentPort?.postMessage(answer(question)));
