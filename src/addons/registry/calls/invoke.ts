import type { SchemaFault } from "../../../contracts/registry/calls.ts";
import { DEFAULT_TIMEOUT_SECONDS, type ToolManifest } from "../../../contracts/registry/tools.ts";
import { faultsText } from "../../../contracts/registry/wording.ts";
import type { Registry } from "../registry.ts";
import { reviewFaults, reviewInputFaults } from "../review/contract.ts";
import { faultsIn } from "../schemas/check.ts";
import { runCommand } from "./command.ts";
import { callEndpoint } from "./endpoint.ts";
import { MAX_REPLY_BYTES, type Reply } from "./reply.ts";

export type BadOutput = { kind: "bad_output"; faults: SchemaFault[]; text: string; whole: boolean };
export type Checked = { kind: "ok"; output: unknown } | BadOutput;
export type Attempt =
  Checked | { kind: "bad_input"; faults: SchemaFault[] } | Extract<Reply, { kind: "timeout" | "failed" }>;

/** Holds `text` to the tool's own schema and, for a reviewer, to the contract of reviews. */
export async function checkOutput(
  { suites }: Registry,
  manifest: ToolManifest,
  input: unknown,
  text: string,
): Promise<Checked> {
  const bad = (faults: SchemaFault[]): BadOutput => ({ kind: "bad_output", faults, text, whole: true });
  const own = await faultsIn(manifest.output_schema, text);
  if (own.length > 0) return bad(own);
  const output: unknown = JSON.parse(text);
  const asReview = suites.get(manifest.capability)?.reviews ? reviewFaults(input, output) : [];
  return asReview.length > 0 ? bad(asReview) : { kind: "ok", output };
}

function asJson(input: unknown): string | undefined {
  try {
    return JSON.stringify(input);
  } catch {
    return undefined;
  }
}

/** One exchange with a tool, checked at both ends. It asks nothing of the tool's standing, and records nothing. */
export async function invoke(
  registry: Registry,
  manifest: ToolManifest,
  input: unknown,
  { signal, limitMs = Number.POSITIVE_INFINITY }: { signal: AbortSignal; limitMs?: number },
): Promise<Attempt> {
  const text = asJson(input);
  if (text === undefined) return { kind: "bad_input", faults: [{ path: "", message: "is nested too deeply" }] };
  const own = await faultsIn(manifest.input_schema, text);
  const faults = own.length === 0 && registry.suites.get(manifest.capability)?.reviews ? reviewInputFaults(input) : own;
  if (faults.length > 0) return { kind: "bad_input", faults };

  const timeoutMs = Math.min(limitMs, (manifest.timeout_seconds ?? DEFAULT_TIMEOUT_SECONDS) * 1000);
  const invocation = { input: text, timeoutMs, signal };
  const reply = await (manifest.endpoint
    ? callEndpoint(registry, manifest.endpoint, invocation)
    : runCommand(registry, manifest, invocation));
  if (reply.kind === "answered") return checkOutput(registry, manifest, input, reply.text);
  if (reply.kind !== "too_long") return reply;
  const message = `is longer than the limit of ${MAX_REPLY_BYTES / 1024 ** 2} MiB`;
  return { kind: "bad_output", faults: [{ path: "", message }], text: reply.text, whole: false };
}

/** Completes "The tool …". */
export function troubleOf(attempt: Exclude<Attempt, { kind: "ok" }>): string {
  if (attempt.kind === "bad_input") return `does not take this input: ${faultsText(attempt.faults)}`;
  if (attempt.kind === "bad_output") return `broke its output contract: ${faultsText(attempt.faults)}`;
  return attempt.kind === "failed" && attempt.printed ? `${attempt.reason}: ${attempt.printed}` : attempt.reason;
}
