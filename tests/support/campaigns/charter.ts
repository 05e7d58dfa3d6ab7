import type { Charter } from "../../../src/contracts/campaigns/charter.ts";

const SCRIPT = { name: "scripted", substrate: "script" } as const;

/** A research charter, for tests that run no agent. */
export function charterFor(fields: Partial<Charter> = {}): Charter {
  return {
    ...{ repo: "shop", url: "/nowhere", question: "Faster?", baseline: "0".repeat(40), branch: "main" },
    criterion: { kind: "research", command: "true", metric: "ms", goal: "min", files: [], repeats: 4, min_gain: 0 },
    budget: { submissions: 5, tokens: 1000, minutes: 10 },
    ...{ implementers: 1, implementer: SCRIPT, critic: SCRIPT },
    ...fields,
  };
}
