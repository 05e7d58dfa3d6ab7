import { type Document, isAlias, isMap, isScalar, isSeq, LineCounter, parseDocument } from "yaml";
import { withLineFeeds } from "../../../config/yaml-file.ts";

/** A text value of the file. */
export interface Field {
  text: string;
  /** The value as the file spells it, and the line of an offset in that spelling. */
  source: string;
  lineAt(offset: number): number;
}

type Fields = ReadonlyMap<string, Field>;

export interface Step {
  uses: string;
  run?: Field;
  with: Fields;
  /** The workflow's, the job's and its own, by lower-case name. */
  env(name: string): Field | undefined;
  condition: string;
}

export interface Job {
  steps: Step[];
  /** Its own `if`, and those of the jobs that it needs. */
  conditions: string[];
  /** It runs in a deployment environment, which may ask for an approval. */
  hasEnvironment: boolean;
}

export interface Workflow {
  triggers: string[];
  /** `pull_request_target` fires only when a maintainer sets a label. */
  onLabelOnly: boolean;
  /** `workflow_run` fires only for branches that the file names in full. */
  namesItsBranches?: boolean;
  jobs: Job[];
  partial: boolean;
}

/** Each use of an anchor repeats its steps, so a small file could otherwise hold millions. */
const MAX_STEPS = 20_000;

interface Reader {
  entries(node: unknown): [string, unknown][];
  items(node: unknown): unknown[];
  child(node: unknown, key: string): unknown;
  field(node: unknown): Field | undefined;
  fields(node: unknown): Fields;
  names(node: unknown): string[];
}

function reader(document: Document, text: string, lines: LineCounter): Reader {
  const anchors = new Map<string, unknown>();
  const resolved = (node: unknown): unknown => {
    if (!isAlias(node)) return node;
    if (!anchors.has(node.source)) anchors.set(node.source, node.resolve(document));
    return anchors.get(node.source);
  };
  const entries = (node: unknown): [string, unknown][] =>
    isMap(node) ? node.items.map(({ key, value }) => [String(key).toLowerCase(), resolved(value)]) : [];
  const items = (node: unknown): unknown[] => (isSeq(node) ? node.items.map(resolved) : []);
  const child = (node: unknown, key: string): unknown => (isMap(node) ? resolved(node.get(key, true)) : undefined);
  const field = (node: unknown): Field | undefined => {
    if (!isScalar(node) || !node.range) return undefined;
    const [start, end] = node.range;
    const lineAt = (offset: number): number => lines.linePos(start + offset).line;
    return { text: String(node.value ?? ""), source: text.slice(start, end), lineAt };
  };
  const fields = (node: unknown): Fields =>
    new Map(entries(node).flatMap(([key, value]) => [field(value) ?? []].flat().map((found) => [key, found] as const)));
  /** GitHub takes one name, a list of names, or a mapping from them. */
  const names = (node: unknown): string[] =>
    isMap(node)
      ? entries(node).map(([key]) => key)
      : [node, ...items(node)].flatMap((item) => field(item)?.text.toLowerCase() ?? []);
  return { entries, items, child, field, fields, names };
}

/** Reads a workflow, or a composite action as a workflow of one job. */
export function parseWorkflow(text: string): Workflow {
  const lineCounter = new LineCounter();
  const document = parseDocument(withLineFeeds(text), {
    lineCounter,
    uniqueKeys: false,
    prettyErrors: false,
  });
  const { entries, items, child, field, fields, names } = reader(document, text, lineCounter);
  const root = document.contents;
  const jobs = new Map([...entries(child(root, "jobs")), ["", child(root, "runs")]]);
  const conditionOf = (node: unknown): string => field(child(node, "if"))?.text ?? "";
  const workflowEnv = fields(child(root, "env"));

  let stepCount = 0;
  const jobOf = (job: unknown): Job => {
    const jobEnv = fields(child(job, "env"));
    const steps = items(child(job, "steps")).map((step): Step => {
      if (++stepCount > MAX_STEPS) throw new Error(`it has more than ${MAX_STEPS} steps`);
      const stepEnv = fields(child(step, "env"));
      return {
        uses: field(child(step, "uses"))?.text.toLowerCase() ?? "",
        run: field(child(step, "run")),
        with: fields(child(step, "with")),
        env: (name) => stepEnv.get(name) ?? jobEnv.get(name) ?? workflowEnv.get(name),
        condition: conditionOf(step),
      };
    });
    const guards = [job, ...names(child(job, "needs")).map((name) => jobs.get(name))];
    const hasEnvironment = guards.some((guard) => child(guard, "environment") !== undefined);
    return { steps, conditions: guards.map(conditionOf), hasEnvironment };
  };
  const on = child(root, "on");
  const branches = names(child(child(on, "workflow_run"), "branches")).filter((name) => !name.startsWith("!"));
  return {
    triggers: names(on),
    onLabelOnly: names(child(child(on, "pull_request_target"), "types")).join() === "labeled",
    namesItsBranches: branches.length > 0 && !branches.some((name) => name.includes("*")),
    jobs: [...jobs.values()].map(jobOf),
    partial: document.errors.length > 0,
  };
}
