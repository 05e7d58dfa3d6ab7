import { environmentName, firstRung, rungFor, transitionKey } from "../../config/policy.ts";
import type { Transition } from "../../contracts/change/event.ts";
import { VERDICTS, type Verdict } from "../../contracts/decision/decision.ts";
import { BANDS, type RiskScore } from "../../contracts/decision/risk-score.ts";
import type { Policy } from "../../contracts/settings/policy.ts";

export type Risk = Pick<RiskScore, "score" | "band">;

export interface LadderRuling {
  verdict: Verdict;
  rule: string;
  why: string;
}

export function strictest(...verdicts: Verdict[]): Verdict {
  return VERDICTS.findLast((verdict) => verdicts.includes(verdict)) ?? "promote";
}

export function isPastFirstRung(policy: Policy, { to_env }: Transition): boolean {
  return environmentName(to_env) !== firstRung(policy).to_env;
}

export function climbLadder(policy: Policy, transition: Transition, risk: Risk | null): LadderRuling {
  const key = transitionKey(transition);
  const escalate = (rule: string, why: string): LadderRuling => ({ verdict: "escalate", rule, why });
  // In code, so that no policy file can loosen it.
  if (environmentName(transition.to_env) === "production") {
    return escalate("production", "Every promotion to production needs an approval.");
  }
  const rung = rungFor(policy, transition);
  if (!rung) return escalate("unlisted-transition", `The policy does not list ${key}, so it needs an approval.`);
  if (!risk) return escalate("no-score", "The risk could not be scored.");
  if (risk.score >= (rung.escalate_from ?? Number.POSITIVE_INFINITY)) {
    return escalate(
      `${key}/from-${rung.escalate_from}`,
      `On ${key}, a score of ${rung.escalate_from} or more escalates.`,
    );
  }
  // A riskier band is never treated more kindly than a safer one, whatever the policy says.
  const verdict = strictest(...BANDS.slice(0, BANDS.indexOf(risk.band) + 1).map((band) => rung.bands[band]));
  return { verdict, rule: `${key}/${risk.band}`, why: `On ${key}, ${risk.band} risk ${verdict}s.` };
}
