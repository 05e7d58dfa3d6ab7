import { Annotation, type BaseChannel, type OverwriteValue } from "@langchain/langgraph";
import Type from "typebox";
import { ChangeProfile } from "../contracts/change/change-profile.ts";
import type { DeliveryEvent } from "../contracts/change/event.ts";
import { Count, type Payload } from "../contracts/common/envelope.ts";
import { Decision } from "../contracts/decision/decision.ts";
import { EnvContext } from "../contracts/decision/env-context.ts";
import { RiskScore } from "../contracts/decision/risk-score.ts";
import type { RunDocument, RunInputs, StageFailure, StageUsage, Usage } from "../contracts/decision/run-document.ts";
import { FileNote, Finding, QualityFindings, SecurityFindings, SeniorSummary } from "../contracts/review/findings.ts";
import { RefutedFinding } from "../contracts/review/model.ts";
import { ReviewPlan, ReviewReport } from "../contracts/review/review.ts";
import { TestPlan } from "../contracts/testing/test-plan.ts";
import { TestResults } from "../contracts/testing/test-results.ts";

/** A model's findings travel apart from the tools' until the report, so that no role can touch a tool's. */
const ModelFindings = Type.Object({
  findings: Type.Array(Finding),
  refuted: Type.Array(RefutedFinding),
  unread: Type.Array(FileNote),
  read_lines: Count,
  ungrounded: Count,
  summary: Type.Optional(Type.String()),
});
export type ModelFindings = Type.Static<typeof ModelFindings>;
const model = Type.Optional(ModelFindings);

/** What a stage may write, by the name of its channel. */
export const CONTRACTS = {
  change_profile: ChangeProfile,
  review_plan: ReviewPlan,
  security_findings: Type.Object({ ...SecurityFindings.properties, model }),
  senior_summary: Type.Object({ ...SeniorSummary.properties, model }),
  quality_findings: Type.Object({ ...QualityFindings.properties, model }),
  review_report: ReviewReport,
  test_plan: TestPlan,
  test_results: TestResults,
  env_context: EnvContext,
  risk_score: RiskScore,
  decision: Decision,
};
export type ContractName = keyof typeof CONTRACTS;
type Contract<Name extends ContractName> = Type.Static<(typeof CONTRACTS)[Name]>;
export type Written<Name extends ContractName = ContractName> = {
  [Each in ContractName]: Payload<Contract<Each>>;
}[Name];

type Channel<Value> = BaseChannel<Value, Value | OverwriteValue<Value>>;

function contract<Name extends ContractName>(): Channel<Contract<Name> | null> {
  return Annotation<Contract<Name> | null>({ reducer: (_, written) => written, default: () => null });
}

/** A branch hands back what it was given along with its own entries, so they are merged by key, not appended. */
function entries<Entry>(keyOf: (entry: Entry) => string): Channel<Entry[]> {
  return Annotation<Entry[]>({
    reducer: (held, written) => [...new Map([...held, ...written].map((entry) => [keyOf(entry), entry])).values()],
    default: () => [],
  });
}

export const State = Annotation.Root({
  run_id: Annotation<string>,
  event: Annotation<DeliveryEvent>,
  inputs: Annotation<RunInputs>,
  change_profile: contract<"change_profile">(),
  review_plan: contract<"review_plan">(),
  security_findings: entries<Contract<"security_findings">>(({ shard }) => `${shard}`),
  senior_summary: contract<"senior_summary">(),
  quality_findings: contract<"quality_findings">(),
  review_report: contract<"review_report">(),
  test_plan: contract<"test_plan">(),
  test_results: contract<"test_results">(),
  env_context: contract<"env_context">(),
  risk_score: contract<"risk_score">(),
  decision: contract<"decision">(),
  stage_failures: entries<StageFailure>(({ stage, message }) => `${stage} ${message}`),
  stage_usage: entries<StageUsage>(({ stage, shard }) => `${stage} ${shard}`),
});
export type State = typeof State.State;

const { review_plan, review_report, test_plan, test_results, stage_failures, stage_usage } = State.spec;

// Branches run at once, so each may hand back only the channels that are its own.
export const ReviewOutput = Annotation.Root({ review_plan, review_report, stage_failures, stage_usage });
export const TestingOutput = Annotation.Root({ test_plan, test_results, stage_failures, stage_usage });

function usageOf({ stage_usage }: State): Usage {
  const agents = stage_usage.flatMap((stage) => stage.agents ?? []);
  const total = (key: "input_tokens" | "output_tokens"): number => agents.reduce((sum, agent) => sum + agent[key], 0);
  return {
    stages: stage_usage.toSorted((a, b) => a.started_at.localeCompare(b.started_at)),
    ...(agents.length > 0 && { model: { input_tokens: total("input_tokens"), output_tokens: total("output_tokens") } }),
  };
}

export function documentOf(state: State): RunDocument {
  return {
    run_id: state.run_id,
    state: "done",
    event: state.event,
    change_profile: state.change_profile,
    review_plan: state.review_plan,
    review_report: state.review_report,
    test_plan: state.test_plan,
    test_results: state.test_results,
    env_context: state.env_context,
    risk_score: state.risk_score,
    decision: state.decision,
    stage_failures: state.stage_failures,
    inputs: state.inputs,
    usage: usageOf(state),
  };
}
