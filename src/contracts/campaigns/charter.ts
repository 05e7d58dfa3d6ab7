import Type from "typebox";
import { closed, Id, nullable } from "../api/common.ts";
import { Transition } from "../change/event.ts";
import { Strings } from "../common/envelope.ts";

export const Words = Type.String({ maxLength: 4000, pattern: "\\S" });

export const Budget = Type.Object(
  {
    submissions: Type.Integer({ minimum: 1, maximum: 100 }),
    tokens: Type.Integer({ minimum: 1, maximum: 1_000_000_000 }),
    /** Of turns and runs, added up. Waiting for a person costs nothing. */
    minutes: Type.Number({ exclusiveMinimum: 0, maximum: 43_200 }),
  },
  closed,
);
export type Budget = Type.Static<typeof Budget>;

const GateCriterion = Type.Object({
  kind: Type.Literal("repair"),
  run_id: Id,
  base: Type.String(),
  pr_id: nullable(Type.String()),
  transition: Transition,
  /** What stood in the change's way. */
  obstacles: Strings,
  /** The secrets that the change leaked, by kind and file. */
  leaks: Strings,
});

export const metricFields = {
  /** Writes a JSON object to the file $SENTINEL_METRICS. */
  command: Words,
  metric: Type.String({ maxLength: 100, pattern: "\\S" }),
  goal: Type.Enum(["min", "max"]),
  /** Globs of the files that do the measuring. */
  files: Type.Array(Type.String({ minLength: 1, maxLength: 300 }), { maxItems: 100 }),
  /** Fewer than 4 a side could never be told from chance. */
  repeats: Type.Integer({ minimum: 4, maximum: 10 }),
  /** As a share of the baseline. */
  min_gain: Type.Number({ minimum: 0 }),
};
export const MetricCriterion = Type.Object({ kind: Type.Literal("research"), ...metricFields });
export type MetricCriterion = Type.Static<typeof MetricCriterion>;

/** Who plays a role. A model's endpoint is part of it, so that no later setting can send the code elsewhere. */
export const AgentChoice = Type.Object({
  name: Type.String(),
  substrate: Type.Enum(["model", "command", "script"]),
  model: Type.Optional(Type.String()),
  endpoint: Type.Optional(Type.String()),
});
export type AgentChoice = Type.Static<typeof AgentChoice>;

/** All that is fixed when a campaign is created. */
export const Charter = Type.Object({
  repo: Type.String(),
  url: Type.String(),
  question: Type.String(),
  /** Of a repair, the held change's head. */
  baseline: Type.String(),
  /** The branch that pull requests go to. */
  branch: Type.String(),
  criterion: Type.Union([GateCriterion, MetricCriterion]),
  budget: Budget,
  implementers: Type.Integer({ minimum: 1, maximum: 8 }),
  implementer: AgentChoice,
  /** Without one, every finding waits for a person. */
  critic: nullable(AgentChoice),
});
export type Charter = Type.Static<typeof Charter>;
