import { once } from "node:events";
import { Worker } from "node:worker_threads";
import pLimit from "p-limit";
import { packagePath } from "../../../config/package.ts";
import { InputError } from "../../../contracts/common/errors.ts";
import type { SchemaFault } from "../../../contracts/registry/calls.ts";
import type { JsonSchema } from "../../../contracts/registry/tools.ts";
import type { Answer, Question } from "./worker.ts";

const THREADS = 3;
const MAX_SCHEMA_LENGTH = 64 * 1024;
const resourceLimits = { maxOldGenerationSizeMb: 512 };

const inTurn = pLimit(THREADS);
const idle: Worker[] = [];
/** The last question of each schema that has any waiting. */
const queues = new Map<string, Promise<unknown>>();

/** An outsider's schema may take any time or memory, so it runs on a thread that is not the gateway's. */
async function askThread(question: Question): Promise<Answer> {
  const worker = idle.pop() ?? new Worker(packagePath("dist/addons/registry/schemas/worker.js"), { resourceLimits });
  try {
    worker.ref();
    worker.postMessage(question);
    const [answer] = await once(worker, "message");
    worker.unref();
    idle.push(worker);
    return answer;
  } catch (error) {
    if ((error as { code?: string }).code !== "ERR_WORKER_OUT_OF_MEMORY") throw error;
    return { faults: [{ path: "", message: "cannot be checked against the schema: it takes too much memory" }] };
  }
}

/** One schema's questions go one at a time, so that a slow schema holds one thread and leaves the others. */
function ask(question: Question): Promise<Answer> {
  const { schema } = question;
  const asked = (queues.get(schema) ?? Promise.resolve()).then(() => inTurn(() => askThread(question)));
  const forget = (): unknown => queues.get(schema) === settled && queues.delete(schema);
  const settled: Promise<unknown> = asked.then(forget, forget);
  queues.set(schema, settled);
  return asked;
}

/** What is wrong with the JSON in `text`. Throws an `InputError` about `subject` if the schema itself is unusable. */
export async function faultsIn(schema: JsonSchema, text: string, subject = "The schema"): Promise<SchemaFault[]> {
  const unusable = (reason: string): InputError => new InputError(`${subject} cannot be used: ${reason}.`);
  let source: string;
  try {
    source = JSON.stringify(schema);
  } catch {
    throw unusable("it is nested too deeply");
  }
  if (source.length > MAX_SCHEMA_LENGTH) throw unusable(`it is larger than ${MAX_SCHEMA_LENGTH / 1024} KiB`);
  const answer = await ask({ schema: source, value: text });
  if ("unusable" in answer) throw unusable(answer.unusable);
  return answer.faults;
}
