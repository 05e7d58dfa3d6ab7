import type { RunDocument } from "../../src/contracts/decision/run-document.ts";
import { decide } from "../../src/tools/decision/gate.ts";
import { scoreRisk } from "../../src/tools/decision/risk.ts";
import { ENVELOPE } from "./context.ts";
import { evidenceWith, type Fact } from "./evidence.ts";

/** A finished run's document, with the verdict that those facts get. */
export function decidedRun(...facts: Fact[]) {
  const evidence = evidenceWith(...facts);
  const risk = scoreRisk(evidence);
  return {
    run_id: ENVELOPE.run_id,
    state: "done",
    ...evidence,
    review_plan: null,
    risk_score: { ...ENVELOPE, ...risk },
    decision: { ...ENVELOPE, ...decide(evidence, risk) },
    usage: { stages: [] },
  } satisfies RunDocument;
}

export const STRICT_POLICY = `policy_version: strict
transitions:
  dev->test:
    bands: { low: hold, medium: hold, high: escalate, critical: escalate }
`;
