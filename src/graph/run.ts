import { readSwitch } from "../config/environment.ts";
import type { RunDocument } from "../contracts/decision/run-document.ts";
import { maskAhead } from "../tools/review/reviewer.ts";
import { maskFreeText } from "../tools/review/secrets/free-text.ts";
import { maskedSettings } from "../tools/review/secrets/settings.ts";
import { masked } from "./mask.ts";
import { buildGraph } from "./pipeline.ts";
import type { GraphPorts } from "./ports.ts";
import { documentOf, type State } from "./state.ts";

export type RunStart = Pick<State, "run_id" | "event" | "inputs">;

/** An inherited tracing switch would upload every contract, patches included, to LangSmith, or print them. */
function refuseInheritedTracing(): void {
  if (readSwitch(process.env, "SENTINEL_LANGSMITH")) return;
  for (const name of Object.keys(process.env)) {
    if (/^LANG(SMITH|CHAIN)_(TRACING(_V2)?|VERBOSE)$/.test(name)) delete process.env[name];
  }
}

/** Takes a run to its decision, from its checkpoint if it has one. Rejects when `signal` aborts. */
export async function runGate(ports: GraphPorts, start: RunStart, signal?: AbortSignal): Promise<RunDocument> {
  refuseInheritedTracing();
  const config = { configurable: { thread_id: start.run_id }, durability: "sync", signal } as const;
  const resumes = (await ports.checkpointer?.getTuple(config)) !== undefined;
  const { workspace, environment, reviewers = [] } = ports;
  const { inputs } = start;
  // A resumed run may be past the `analysers` node, and the secrets that it learnt are in no checkpoint.
  if (resumes)
    await maskAhead({ ...start, workspace, environment, signal: signal ?? new AbortController().signal }, reviewers);
  // If the diff cannot be read, the change stage says so.
  const event = maskFreeText(await masked(workspace, start.event).catch(() => start.event));
  const { title, description } = event.change;
  if (title !== start.event.change.title || description !== start.event.change.description) {
    await ports.onMasked?.({ title, description });
  }

  // An audit's diff is the whole repository, which no budget covers.
  const model = inputs.mode === "audit" ? undefined : environment.model;
  const roles = model && (await import("./agents/index.ts")).modelRoles(model, { inputs, environment });

  const document = documentOf(await buildGraph(ports, roles).invoke(resumes ? null : { ...start, event }, config));
  if (!document.decision) throw new Error(`The gate could not decide: ${document.stage_failures.at(-1)?.message}`);
  const shown = { ...document, inputs: { ...inputs, settings: maskedSettings(inputs.settings) } };
  await ports.sink?.(shown);
  return shown;
}
