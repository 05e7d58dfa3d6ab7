import type { CaseResult, EvalCase, EvalSuite } from "../../../contracts/registry/evals.ts";
import type { ToolManifest } from "../../../contracts/registry/tools.ts";
import { invoke, troubleOf } from "../calls/invoke.ts";
import type { Registry } from "../registry.ts";
import { grade } from "./graders.ts";

const [CASE_SECONDS, TOTAL_SECONDS] = [30, 300];
const DETAIL_LENGTH = 500;

/** Rounded down, so that the score shown is on the same side of the gate as the true one. */
export function reliabilityOf(results: CaseResult[]): number {
  const weigh = (cases: CaseResult[]): number => cases.reduce((sum, { weight }) => sum + weight, 0);
  return Math.floor((1000 * weigh(results.filter(({ passed }) => passed))) / weigh(results) + 1e-9) / 1000;
}

/** Yields each case's result as it is known. No output is repaired: the score is the tool's own. */
export async function* runCases(
  registry: Registry,
  suite: EvalSuite,
  manifest: ToolManifest,
  signal: AbortSignal,
): AsyncGenerator<CaseResult> {
  const totalSeconds = suite.total_timeout_seconds ?? TOTAL_SECONDS;
  const deadline = performance.now() + totalSeconds * 1000;

  async function complaintOf({ input, expect, timeout_seconds }: EvalCase): Promise<string | undefined> {
    const [leftMs, outOfTime] = [deadline - performance.now(), `the suite's limit of ${totalSeconds} s ran out`];
    if (leftMs <= 0) return outOfTime;
    const caseMs = (timeout_seconds ?? suite.case_timeout_seconds ?? CASE_SECONDS) * 1000;
    const attempt = await invoke(registry, manifest, input, {
      signal,
      limitMs: Math.min(caseMs, Math.ceil(leftMs) + 1),
    });
    if (attempt.kind === "ok") return grade(expect, attempt.output);
    return attempt.kind === "timeout" && performance.now() >= deadline ? outOfTime : troubleOf(attempt);
  }

  let secrets = 0;
  for (const each of suite.cases) {
    const start = performance.now();
    const detail = (await complaintOf(each))?.slice(0, DETAIL_LENGTH);
    const result = { weight: each.weight ?? 1, passed: detail === undefined };
    // Not even its duration is kept: a tool could spell out the case in how long it takes.
    yield each.secret
      ? { ...result, id: `secret case ${++secrets}`, secret: true }
      : { ...result, id: each.id, secret: false, duration_ms: Math.round(performance.now() - start), detail };
  }
}
