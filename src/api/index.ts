// What `import … from "sentinel-gate"` gives. docs/api.md describes it.

export { Approval, RunEvent, RunQuery, RunStatus, RunSummary, VoteRequest } from "../contracts/api.ts";
export { ChangeProfile } from "../contracts/change-profile.ts";
export { Decision } from "../contracts/decision.ts";
export { EnvContext } from "../contracts/env-context.ts";
export { InputError } from "../contracts/errors.ts";
export { DeliveryEvent, EventRequest } from "../contracts/event.ts";
export { Finding } from "../contracts/findings.ts";
export { ReviewPlan, ReviewReport } from "../contracts/review.ts";
export { RiskScore } from "../contracts/risk-score.ts";
export { RunDocument } from "../contracts/run-document.ts";
export { TestPlan } from "../contracts/test-plan.ts";
export { TestResults } from "../contracts/test-results.ts";
export { validated } from "../contracts/validate.ts";
export { type CheckOptions, check } from "./check.ts";
export { type ClientOptions, createClient, type FollowOptions, type GatewayClient, GatewayError } from "./client.ts";
