import { join } from "node:path/posix";
import type { FlowStep } from "../../../contracts/review/findings.ts";
import { referencesOf } from "./expressions.ts";
import { type Effect, scriptEffects, shellEffects } from "./scripts.ts";
import type { Field, Fields, Job, Step, Task, Workflow } from "./workflow.ts";

/** A context of the event, on its way through a run. */
export interface Carried {
  /** Such as `github.event.issue.title`. */
  source: string;
  /** From where it is first read to where it is now. */
  flow: FlowStep[];
  /** It can no longer hold a line break. */
  isOneLine?: boolean;
}

/** A step as it runs. Those of a composite action follow the step that calls it. */
export interface TracedStep extends Step {
  file: string;
  /** What GitHub pastes into its `run` and its `with`. */
  pasted: ReadonlyMap<Field, Carried[]>;
  /** What its script runs as code, or writes to GITHUB_ENV with nothing to mark its end. */
  misused: (Carried & { how: "run" | "env" })[];
}

export interface TracedJob {
  steps: TracedStep[];
  /** Its own `if`, and those of the jobs that it needs or is called by. */
  conditions: string[];
  hasEnvironment: boolean;
}

/** By paths such as `env.title`, `inputs.name` and `steps.read.outputs.title`. */
type Values = Map<string, Carried[]>;
/** The innermost first. */
type Scope = Values[];
type Guards = Omit<TracedJob, "steps">;

/** GitHub's own limit on nested actions and workflows. */
const MAX_DEPTH = 10;
const MAX_STEPS = 50_000;
const MAX_FLOW_STEPS = 20;
const PULL_REQUEST_OUTPUTS = {
  head_ref: "github.head_ref",
  head_branch: "github.head_ref",
  head_sha: "github.event.pull_request.head.sha",
};
const RUNNER_VARIABLES = new Map([["env.github_head_ref", "github.head_ref"]]);

/** The files that a `uses` may name, if it names one of this repository. */
export function filesUsed({ uses }: Task): string[] {
  if (!uses?.text.startsWith("./")) return [];
  return /\.ya?ml$/i.test(uses.text)
    ? [join(uses.text)]
    : ["action.yml", "action.yaml"].map((name) => join(uses.text, name));
}

const distinct = (all: Carried[]): Carried[] => [
  ...new Map(all.toReversed().map((each) => [each.source, each])).values(),
];

function read(path: string, scope: Scope, step: FlowStep): Carried[] {
  if (path.startsWith("github.")) return [{ source: path, flow: [step] }];
  const [context = "", ...keys] = path.split(".");
  const holderOf = (name: string): Values | undefined => scope.find((values) => values.has(name));
  // A field of parsed JSON is taken from the text that holds it, and a matrix may come whole from one expression.
  const names = [path, ...keys.map((_, at) => [context, ...keys.slice(0, -at - 1)].join(".")), `${context}.*`];
  const name = names.find(holderOf);
  const inherited = RUNNER_VARIABLES.get(path);
  if (!name) return inherited ? [{ source: inherited, flow: [{ ...step, assumed: true }] }] : [];
  const rest = name === `${context}.*` ? "" : path.slice(name.length);
  return (holderOf(name)?.get(name) ?? []).map((each) => ({
    ...each,
    source: rest && rest !== ".**" && each.source.endsWith(".**") ? each.source.slice(0, -3) + rest : each.source,
    flow: [...each.flow.slice(0, MAX_FLOW_STEPS), step],
  }));
}

const readField = (field: Field, file: string, scope: Scope, note: string): Carried[] =>
  referencesOf(field).flatMap(({ path, line }) => read(path, scope, { file, line, note }));

function bind(prefix: string, fields: Iterable<[string, Field]>, file: string, scope: Scope): Values {
  const values: Values = new Map();
  for (const [name, field] of fields) {
    const key = `${prefix}.${name}`;
    values.set(
      key,
      distinct([...(values.get(key) ?? []), ...readField(field, file, scope, `it is passed on as ${key}`)]),
    );
  }
  return values;
}

function effectsOf({ run, uses, with: inputs }: Step): [Field, Effect[]] | [] {
  const script = /^actions\/github-script@/i.test(uses?.text ?? "") ? inputs.get("script") : undefined;
  return run ? [run, shellEffects(run.text)] : script ? [script, scriptEffects(script.text)] : [];
}

/** Follows a step's script. What it writes for later steps goes to `exported` and `outputs`. */
function runScript(step: Step, file: string, outer: Scope, exported: Values, outputs: Values): TracedStep["misused"] {
  const [script, effects = []] = effectsOf(step);
  const variables: Values = new Map();
  const written = new Set<string>();
  return effects.flatMap(({ kind, name, paths, offset, assumed, isBare }): TracedStep["misused"] => {
    const key = `${kind === "output" ? `steps.${step.id}.outputs` : "env"}.${name.toLowerCase()}`;
    const note = kind === "run" ? "the script runs it as code" : `the script puts it in ${name}`;
    const place = { file, line: script?.lineAt(offset) ?? 1, note, ...(assumed && { assumed }) };
    const found = distinct(paths.flatMap((path) => read(path, [variables, ...outer], place)));
    if (kind === "run") return found.map((each) => ({ ...each, how: kind }));
    const target = { variable: variables, env: exported, output: outputs }[kind];
    // Each branch of a script may write the same entry.
    const isAdded = kind !== "variable" && written.has(key);
    const kept = found.map((each) => ({
      ...each,
      isOneLine: each.isOneLine || (kind === "variable" ? !isBare : isBare),
    }));
    target.set(key, distinct([...(isAdded ? (target.get(key) ?? []) : []), ...kept]));
    if (kind !== "variable") written.add(key);
    return kind === "env" && isBare
      ? found.filter(({ isOneLine }) => !isOneLine).map((each) => ({ ...each, how: kind }))
      : [];
  });
}

/** Another party's action is not read. Outputs with these names are taken to describe the pull request. */
function reportedBy({ id, uses }: Step, file: string): [string, Carried[]][] {
  if (!id || !uses || /^actions\/github-script@/i.test(uses.text)) return [];
  const flow = [{ file, line: uses.line, note: "the action looks up the pull request", assumed: true }];
  return Object.entries(PULL_REQUEST_OUTPUTS).map(([name, source]) => [
    `steps.${id}.outputs.${name}`,
    [{ source, flow }],
  ]);
}

function inOrderOfNeed(jobs: Job[]): Job[] {
  const [waiting, ordered] = [new Map(jobs.map((job) => [job.id, job])), [] as Job[]];
  const take = (id: string): void => {
    const job = waiting.get(id);
    if (!job || !waiting.delete(id)) return;
    for (const need of job.needs) take(need);
    ordered.push(job);
  };
  for (const { id } of jobs) take(id);
  return ordered;
}

/** Follows the event's contexts through a workflow, and through the actions and workflows of `files` that it calls. */
export function traceRun(root: Workflow, files: ReadonlyMap<string, Workflow>): TracedJob[] {
  const traced: TracedJob[] = [];
  let stepCount = 0;
  const calleeOf = (task: Task, stack: Workflow[]): Workflow | undefined =>
    filesUsed(task)
      .map((path) => files.get(path))
      .find((callee) => callee && !stack.includes(callee) && stack.length <= MAX_DEPTH);
  const inputsOf = (callee: Workflow, fields: Fields, file: string, scope: Scope): Scope => [
    bind("inputs", fields, file, scope),
    bind("inputs", callee.defaults, callee.file, []),
  ];

  /** Returns the scope after the last step. */
  function runSteps(steps: Step[], outer: Scope, exported: Values, into: TracedStep[], stack: Workflow[]): Scope {
    const { file } = stack.at(-1) ?? root;
    const outputs: Values = new Map();
    const shared = [outputs, exported, ...outer];
    for (const step of steps) {
      if (++stepCount > MAX_STEPS) throw new Error(`it runs more than ${MAX_STEPS} steps`);
      const scope = [bind("env", step.env, file, shared), ...shared];
      const fields = [...(step.run ? [step.run] : []), ...step.with.values()];
      const pasted = new Map(
        fields.map((field) => [field, readField(field, file, scope, "it is pasted into the script")]),
      );
      into.push({ ...step, file, pasted, misused: runScript(step, file, scope, exported, outputs) });
      const action = calleeOf(step, stack);
      if (!action) {
        for (const [key, value] of reportedBy(step, file)) outputs.set(key, value);
        continue;
      }
      const env = scope.map((values): Values => new Map([...values].filter(([key]) => key.startsWith("env."))));
      const inner = [...inputsOf(action, step.with, file, scope), ...env];
      const own = action.jobs
        .flatMap((job) => job.steps)
        .map((each) => ({ ...each, condition: each.condition || step.condition }));
      const end = runSteps(own, inner, exported, into, [...stack, action]);
      for (const [key, value] of bind(`steps.${step.id}.outputs`, action.outputs, action.file, end))
        outputs.set(key, value);
    }
    return shared;
  }

  /** Returns the outputs of its jobs, as `jobs.ID.outputs.NAME`. */
  function runJobs(inputs: Scope, guards: Guards, stack: Workflow[]): Values {
    const { file, env, jobs } = stack.at(-1) ?? root;
    const results: Values = new Map();
    const byId = new Map(jobs.map((job) => [job.id, job]));
    const common = [bind("env", env, file, inputs), results, ...inputs];
    for (const job of inOrderOfNeed(jobs)) {
      if (++stepCount > MAX_STEPS) throw new Error(`it runs more than ${MAX_STEPS} steps`);
      const gates = [job, ...job.needs.flatMap((id) => byId.get(id) ?? [])];
      const conditions = [...guards.conditions, ...gates.map(({ condition }) => condition)];
      const hasEnvironment = guards.hasEnvironment || gates.some((gate) => gate.hasEnvironment);
      const withMatrix = [bind("matrix", job.matrix, file, common), ...common];
      const scope = [bind("env", job.env, file, withMatrix), ...withMatrix];
      const callee = calleeOf(job, stack);
      const steps: TracedStep[] = [];
      const end = callee
        ? [runJobs(inputsOf(callee, job.with, file, scope), { conditions, hasEnvironment }, [...stack, callee])]
        : runSteps(job.steps, scope, new Map(), steps, stack);
      for (const [key, value] of bind(`${job.id}.outputs`, (callee ?? job).outputs, callee?.file ?? file, end)) {
        results.set(`needs.${key}`, value).set(`jobs.${key}`, value);
      }
      traced.push({ steps, conditions, hasEnvironment });
    }
    return results;
  }

  runJobs([bind("inputs", root.defaults, root.file, [])], { conditions: [], hasEnvironment: false }, [root]);
  return traced;
}
