import { environmentName } from "../../config/policy.ts";
import type { Payload } from "../../contracts/common/envelope.ts";
import type { Decision } from "../../contracts/decision/decision.ts";
import type { Evidence } from "./evidence.ts";
import { firedGuards } from "./guards.ts";
import { climbLadder, type Risk, strictest } from "./ladder.ts";
import { toPromote } from "./to-promote.ts";
import { reasoningTrail } from "./trail.ts";

/** The ladder, then the guards, which can only tighten it. */
export function decide(evidence: Evidence, risk: Risk | null): Payload<Decision> {
  const { policy, advisory } = evidence.inputs;
  const { from_env, to_env } = evidence.event.target_transition;
  const ladder = climbLadder(policy, { from_env, to_env }, risk);
  const guards = firedGuards(evidence);
  const decision = strictest(ladder.verdict, ...guards.map(({ at_least }) => at_least));
  const tightener = decision === ladder.verdict ? undefined : guards.find(({ at_least }) => at_least === decision);
  const policyTrail = [
    ...(risk ? [`Risk is ${risk.score}, ${risk.band}.`] : []),
    ladder.why,
    ...guards.map(({ id, at_least }) => `The guard ${id} makes it at least ${at_least}.`),
  ];
  return {
    decision,
    transition: { from_env: environmentName(from_env), to_env: environmentName(to_env) },
    policy_version: policy.policy_version,
    rule_fired: tightener ? `guard/${tightener.id}` : ladder.rule,
    ladder: ladder.verdict,
    guards,
    to_promote: decision === "promote" ? [] : toPromote(evidence),
    advisory: advisory !== undefined,
    reasoning_trail: reasoningTrail(evidence, policyTrail.join(" ")),
    actions_taken: [],
    approval_required: decision === "escalate",
    approval_status: decision === "escalate" && advisory === undefined ? "pending" : "n/a",
  };
}
