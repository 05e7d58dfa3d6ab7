import type { Payload } from "../contracts/common/envelope.ts";
import type { Decision } from "../contracts/decision/decision.ts";
import type { RiskScore } from "../contracts/decision/risk-score.ts";
import type { Difference, Ruling } from "../contracts/proof/replay.ts";
import type { Policy } from "../contracts/settings/policy.ts";
import type { Evidence } from "../tools/decision/evidence.ts";
import { decide } from "../tools/decision/gate.ts";
import { scoreRisk } from "../tools/decision/risk.ts";

export interface Judgement {
  risk_score: Payload<RiskScore> | null;
  decision: Payload<Decision>;
}

/** Scores and decides again, from the evidence alone. */
export function rejudge(evidence: Evidence, policy: Policy = evidence.inputs.policy): Judgement {
  const under = { ...evidence, inputs: { ...evidence.inputs, policy } };
  const risk_score = scoreRisk(under);
  return { risk_score, decision: decide(under, risk_score) };
}

export function rulingOf({ risk_score, decision }: Judgement): Ruling {
  return {
    decision: decision.decision,
    score: risk_score?.score ?? null,
    rule_fired: decision.rule_fired,
    policy_version: decision.policy_version,
  };
}

/** The facts of a verdict, by name. Its sentences are left out: a later release may word them better. */
function factsOf({ risk_score: risk, decision }: Judgement): Map<string, string> {
  const facts: [string, string | number | boolean | undefined][] = [
    ["decision", decision.decision],
    ["score", risk?.score],
    ["band", risk?.band],
    ["formula", risk?.formula_version],
    ["policy", decision.policy_version],
    ["transition", `${decision.transition.from_env}->${decision.transition.to_env}`],
    ["ladder", decision.ladder],
    ["rule", decision.rule_fired],
    ["approval required", decision.approval_required],
    ["advisory", decision.advisory],
    ...(risk?.contributions ?? []).map(({ factor, points }): [string, number] => [`points for ${factor}`, points]),
    ...decision.guards.map(({ id, at_least }): [string, string] => [`guard ${id}`, at_least]),
  ];
  return new Map(facts.flatMap(([name, value]) => (value === undefined ? [] : [[name, String(value)]])));
}

export function differences(recorded: Judgement, replayed: Judgement): Difference[] {
  const [before, after] = [factsOf(recorded), factsOf(replayed)];
  return [...new Set([...before.keys(), ...after.keys()])]
    .map((fact) => ({ fact, recorded: before.get(fact) ?? null, replayed: after.get(fact) ?? null }))
    .filter((difference) => difference.recorded !== difference.replayed);
}
