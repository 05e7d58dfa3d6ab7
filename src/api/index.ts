// What `import … from "sentinel-gate"` gives. docs/api.md describes it.

export { Approval, RunEvent, RunQuery, RunStatus, RunSummary, VoteRequest } from "../contracts/api/index.ts";
export { ChangeProfile } from "../contracts/change/change-profile.ts";
export { DeliveryEvent, EventRequest } from "../contracts/change/event.ts";
export { InputError } from "../contracts/common/errors.ts";
export { validated } from "../contracts/common/validate.ts";
export { Decision } from "../contracts/decision/decision.ts";
export { EnvContext } from "../contracts/decision/env-context.ts";
export { RiskScore } from "../contracts/decision/risk-score.ts";
export { RunDocument } from "../contracts/decision/run-document.ts";
export { Finding } from "../contracts/review/findings.ts";
export { ReviewPlan, ReviewReport } from "../contracts/review/review.ts";
export { TestPlan } from "../contracts/testing/test-plan.ts";
export { TestResults } from "../contracts/testing/test-results.ts";
export { type CheckOptions, check } from "./check.ts";
export { type ClientOptions, createClient, type FollowOptions, type GatewayClient, GatewayError } from "./client.ts";
