import { type Document, isAlias, isMap, isScalar, isSeq, LineCounter, parseDocument } from "yaml";
import { withLineFeeds } from "../../../config/yaml-file.ts";

/** A text value of the file. */
export interface Field {
  text: string;
  /** The line on which it begins. */
  line: number;
  /** The line of an offset in its text. */
  lineAt(offset: number): number;
}

/** By lower-case name. */
export type Fields = ReadonlyMap<string, Field>;

/** What a step and a job have in common. A job that `uses` a workflow has no steps. */
export interface Task {
  id: string;
  uses?: Field;
  with: Fields;
  env: Fields;
  condition: string;
}

export interface Step extends Task {
  run?: Field;
}

export interface Job extends Task {
  steps: Step[];
  needs: string[];
  outputs: Fields;
  /** Each variable's values, and under `*` an expression that gives the whole matrix. */
  matrix: [string, Field][];
  /** It runs in a deployment environment, which may ask for an approval. */
  hasEnvironment: boolean;
}

export interface Workflow {
  file: string;
  triggers: string[];
  /** `pull_request_target` fires only when a maintainer sets a label. */
  onLabelOnly: boolean;
  /** `workflow_run` fires only for branches that the file names in full. */
  namesItsBranches: boolean;
  env: Fields;
  /** The defaults of an action's or a reusable workflow's inputs, and the values of its outputs. */
  defaults: Fields;
  outputs: Fields;
  /** The workflow's under "", and each job's under its id. A list of scopes has no field. */
  permissions: Map<string, Field | undefined>;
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

/** Gives an offset in a value the number of lines above it in the value's spelling, which may be folded or escaped. */
function aligned(value: string, source: string, isBlock: boolean): (offset: number) => number {
  const lines = new Uint32Array(value.length + 1);
  let [at, line] = isBlock ? [source.indexOf("\n") + 1, 1] : [0, 0];
  for (let offset = 0; offset < value.length; offset++) {
    const isBlank = value.charCodeAt(offset) <= 32;
    for (; !isBlank && at < source.length && source[at] !== value[offset]; at++) if (source[at] === "\n") line++;
    if (!isBlank) at++;
    lines[offset] = line;
  }
  return (offset) => lines[offset] ?? line;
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
    const [value, line] = [String(node.value ?? ""), lines.linePos(start).line];
    let lineOf: ((offset: number) => number) | undefined;
    const lineAt = (offset: number): number => {
      lineOf ??= aligned(value, text.slice(start, end), node.type?.startsWith("BLOCK") ?? false);
      return line + lineOf(offset);
    };
    return { text: value, line, lineAt };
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
export function parseWorkflow(file: string, text: string): Workflow {
  const lineCounter = new LineCounter();
  const document = parseDocument(withLineFeeds(text), {
    lineCounter,
    uniqueKeys: false,
    prettyErrors: false,
  });
  const { entries, items, child, field, fields, names } = reader(document, withLineFeeds(text), lineCounter);
  const root = document.contents;
  const jobs = new Map([...entries(child(root, "jobs")), ["", child(root, "runs")]]);
  const taskOf = (id: string, node: unknown): Task => ({
    id,
    uses: field(child(node, "uses")),
    with: fields(child(node, "with")),
    env: fields(child(node, "env")),
    condition: field(child(node, "if"))?.text ?? "",
  });
  /** Of each entry of a mapping, the field under `key`. */
  const inner = (node: unknown, key: string): Fields =>
    new Map(
      entries(node).flatMap(([name, entry]) =>
        [field(child(entry, key)) ?? []].flat().map((found) => [name, found] as const),
      ),
    );
  const matrixOf = (node: unknown): [string, Field][] =>
    [["*", node] as const, ...entries(node)].flatMap(([name, values]) =>
      [values, ...items(values)].flatMap((value): [string, Field][] => {
        const own = field(value);
        return own ? [[name === "include" ? "*" : name, own]] : name === "include" ? [...fields(value)] : [];
      }),
    );

  let stepCount = 0;
  const stepOf = (step: unknown): Step => {
    if (++stepCount > MAX_STEPS) throw new Error(`it has more than ${MAX_STEPS} steps`);
    return { ...taskOf(field(child(step, "id"))?.text.toLowerCase() ?? "", step), run: field(child(step, "run")) };
  };
  const jobOf = ([id, job]: [string, unknown]): Job => ({
    ...taskOf(id, job),
    steps: items(child(job, "steps")).map(stepOf),
    needs: names(child(job, "needs")),
    outputs: fields(child(job, "outputs")),
    matrix: matrixOf(child(child(job, "strategy"), "matrix")),
    hasEnvironment: child(job, "environment") !== undefined,
  });
  const on = child(root, "on");
  const signature = child(on, "workflow_call") ?? root;
  const branches = names(child(child(on, "workflow_run"), "branches")).filter((name) => !name.startsWith("!"));
  const permissions = [...jobs, ["", root] as const].flatMap(([id, node]) => {
    const granted = child(node, "permissions");
    return granted ? [[id, field(granted)] as const] : [];
  });
  return {
    file,
    triggers: names(on),
    onLabelOnly: names(child(child(on, "pull_request_target"), "types")).join() === "labeled",
    namesItsBranches: branches.length > 0 && !branches.some((name) => name.includes("*")),
    env: fields(child(root, "env")),
    defaults: inner(child(signature, "inputs"), "default"),
    outputs: inner(child(signature, "outputs"), "value"),
    permissions: new Map(permissions),
    jobs: [...jobs].map(jobOf),
    partial: document.errors.length > 0,
  };
}
