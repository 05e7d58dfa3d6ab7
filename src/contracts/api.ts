// The requests and replies of the gateway's HTTP API. /openapi.json lists the routes.
export * from "./api/approvals.ts";
export * from "./api/common.ts";
export * from "./api/environments.ts";
export * from "./api/identity.ts";
export * from "./api/records.ts";
export * from "./api/run-events.ts";
export * from "./api/runs.ts";
export * from "./api/session.ts";
export * from "./api/trends.ts";
