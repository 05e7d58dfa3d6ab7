import { randomUUID } from "node:crypto";
import type { CallOutcome, CallReply, SchemaFault } from "../../../contracts/registry/calls.ts";
import { RELIABILITY_GATE } from "../../../contracts/registry/gate.ts";
import type { ToolSummary } from "../../../contracts/registry/tools.ts";
import { signal as announce } from "../../../db/connection/signals.ts";
import { transaction } from "../../../db/connection/transaction.ts";
import { insertCall, insertViolations, type NewViolation } from "../../../db/registry/calls.ts";
import { lockTool, type StoredTool, updateTool } from "../../../db/registry/tools.ts";
import { maskShapes } from "../../../tools/review/secrets/masker.ts";
import { Refusal } from "../refusal.ts";
import { labelOf, type Registry, recordChange, SYSTEM } from "../registry.ts";
import { type Attempt, type Checked, checkOutput, invoke, troubleOf } from "./invoke.ts";

const MAX_CALLS_OF_A_VERSION = 32;
const [MASKED_LENGTH, EXCERPT_LENGTH] = [8000, 1000];

export interface Caller {
  caller: string;
  subject: string;
  /** Given when the call is part of a review. */
  repo?: string;
  run_id?: string;
  /** Applied to whatever of the tool's text is kept or shown to a model. */
  mask?(text: string): string;
  signal: AbortSignal;
}

/** Why nobody may call this version, if that is so. */
export function ineligibility(tool: ToolSummary): Refusal | undefined {
  const [label, { standing, reliability }] = [labelOf(tool), tool];
  switch (standing) {
    case "eligible":
      return undefined;
    case "pending":
      return new Refusal("tool_pending", `${label} has not finished its evals.`);
    case "gated": {
      const message = `${label} is gated: its reliability of ${reliability} is under ${RELIABILITY_GATE}.`;
      return new Refusal("reliability_gate", message, { reliability, gate: RELIABILITY_GATE });
    }
    case "circuit_broken":
      return new Refusal("circuit_broken", `The circuit of ${label} is broken until an admin resets it.`);
    case "deprecated":
      return new Refusal("tool_deprecated", `${label} is deprecated.`);
  }
}

/** The tool's own attempt, then the model's. */
async function attemptsAt(
  registry: Registry,
  { manifest }: StoredTool,
  input: unknown,
  caller: Caller,
): Promise<[Attempt, ...Checked[]]> {
  const { signal, mask = maskShapes } = caller;
  const first = await invoke(registry, manifest, input, { signal });
  const { model, offline } = registry.environment;
  if (first.kind !== "bad_output" || manifest.on_bad_output !== "repair" || !model) return [first];
  const check = (text: string): Promise<Checked> => checkOutput(registry, manifest, input, text);
  const { repairOutput } = await import("./repair.ts");
  return [
    first,
    ...(await repairOutput({ model, offline, schema: manifest.output_schema, check, mask, signal }, first)),
  ];
}

type Origin = Omit<NewViolation, "stage" | "attempt" | "repaired" | "faults" | "excerpt">;

function violationsOf(attempts: Attempt[], origin: Origin, mask: (text: string) => string): NewViolation[] {
  const repaired = attempts.at(-1)?.kind === "ok";
  const masked = ({ path, message }: SchemaFault): SchemaFault => ({ path: mask(path), message: mask(message) });
  return attempts.flatMap((each, attempt) => {
    if (each.kind !== "bad_input" && each.kind !== "bad_output") return [];
    // Masked before it is cut, so that no half of a key is left.
    const excerpt = "text" in each ? mask(each.text.slice(0, MASKED_LENGTH)).slice(0, EXCERPT_LENGTH) : null;
    const stage = each.kind === "bad_input" ? "input" : "output";
    return { ...origin, stage, attempt, repaired, faults: each.faults.map(masked), excerpt };
  });
}

function recordViolations(
  { db }: Registry,
  violations: NewViolation[],
  { tool_id, call_id }: Origin,
  breaks: boolean,
): Promise<void> {
  return transaction(db, async (tx) => {
    // A version that has meanwhile been reset or deprecated stays so.
    if (breaks && ["eligible", "gated"].includes((await lockTool(tx, tool_id)).standing)) {
      const broken = await updateTool(tx, tool_id, { standing: "circuit_broken" });
      await recordChange(tx, SYSTEM, "tool.circuit_broken", broken, { call_id });
    }
    await insertViolations(tx, violations);
    await announce(tx, "registry");
  });
}

const underWay = new Map<number, number>();

/** A slow tool must not gather callers without limit. */
async function counted<Result>(tool: StoredTool, work: () => Promise<Result>): Promise<Result> {
  const count = underWay.get(tool.id) ?? 0;
  if (count >= MAX_CALLS_OF_A_VERSION) {
    const message = `${labelOf(tool.summary)} has ${count} calls under way, which is the limit.`;
    throw new Refusal("registry_busy", message, { retry_after_seconds: 5 });
  }
  underWay.set(tool.id, count + 1);
  return work().finally(() => underWay.set(tool.id, (underWay.get(tool.id) ?? 1) - 1));
}

const CODES = {
  bad_input: "invalid_input",
  bad_output: "circuit_broken",
  failed: "tool_failed",
  timeout: "tool_timeout",
} as const;

/** Calls an eligible version, records what came of it, and breaks its circuit on output that stays bad. */
export async function callTool(
  registry: Registry,
  tool: StoredTool,
  input: unknown,
  caller: Caller,
): Promise<CallReply> {
  const { signal: _signal, mask = maskShapes, ...who } = caller;
  const [call_id, start] = [randomUUID(), performance.now()];
  const origin = { ...who, call_id, tool_id: tool.id };
  const record = async (outcome: CallOutcome): Promise<number> => {
    const duration_ms = Math.round(performance.now() - start);
    await insertCall(registry.db, { ...origin, outcome, duration_ms });
    return duration_ms;
  };
  const refusal = ineligibility(tool.summary);
  if (refusal) throw await record("refused").then(() => refusal);

  const attempts = await counted(tool, () => attemptsAt(registry, tool, input, caller));
  const [first, last = first] = [attempts[0], attempts.at(-1)];
  const violations = violationsOf(attempts, origin, mask);
  if (violations.length > 0) await recordViolations(registry, violations, origin, last.kind === "bad_output");

  const { name, version } = tool.summary;
  if (last.kind === "ok") {
    const repaired = last !== first;
    const duration_ms = await record(repaired ? "repaired" : "ok");
    return { call_id, name, version, output: last.output, repaired, duration_ms };
  }
  await record(last.kind);
  const trouble = mask(troubleOf(first.kind === "ok" ? last : first));
  const effect = last.kind === "bad_output" ? " Its circuit is now broken." : "";
  const details = { call_id, ...(violations[0] && { faults: violations[0].faults, repairs: attempts.length - 1 }) };
  throw new Refusal(CODES[last.kind], `${labelOf(tool.summary)} ${trouble}.${effect}`, details);
}
