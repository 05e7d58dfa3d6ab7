import Type from "typebox";
import { API, Id, TrendsQuery } from "../../contracts/api/index.ts";
import { FalseMark, FalseMarkRequest, OutcomeTrends, RunAftermath } from "../../contracts/api/outcomes.ts";
import { PolicyTrial, PolicyTrialRequest } from "../../contracts/proof/replay.ts";
import { readOutcomeTrends } from "../../db/outcomes/outcomes.ts";
import { aftermathOf, markFinding, unmarkFinding } from "../proof/aftermath.ts";
import { tryPolicy } from "../proof/policy-trial.ts";
import { APPROVERS, READERS, type Route, RUN_READERS, route } from "../route.ts";
import { aboutRun, runOf } from "./runs.ts";

export const outcomeRoutes: Route[] = [
  route({
    method: "GET",
    path: `${API}/outcomes`,
    summary: "Read the failure rate by band, the miss rate of test selection, and precision by rule",
    roles: READERS,
    scope: "filtered",
    query: TrendsQuery,
    reply: OutcomeTrends,
    handle: ({ query, identity }, { db }) => readOutcomeTrends(db, query, identity.repos),
  }),
  route({
    method: "POST",
    path: `${API}/policy/replay`,
    summary: "Say what a policy would have decided on the latest runs",
    roles: APPROVERS,
    scope: "filtered",
    body: PolicyTrialRequest,
    reply: PolicyTrial,
    handle: ({ body, identity }, { db }) => tryPolicy(db, body, identity.repos),
  }),
  route({
    method: "GET",
    path: `${API}/runs/:id/aftermath`,
    summary: "Read a run's incidents, rollback, sampled full suite and findings marked false",
    roles: RUN_READERS,
    ...aboutRun,
    reply: RunAftermath,
    handle: async (request, gateway) => aftermathOf(gateway.db, await runOf(request, gateway)),
  }),
  route({
    method: "POST",
    path: `${API}/runs/:id/false-findings`,
    summary: "Mark a finding false; no verdict changes",
    roles: APPROVERS,
    ...aboutRun,
    body: FalseMarkRequest,
    reply: FalseMark,
    status: 201,
    handle: async (request, gateway) =>
      markFinding(gateway.db, await runOf(request, gateway), request.body, request.identity),
  }),
  route({
    method: "DELETE",
    path: `${API}/runs/:id/false-findings/:fingerprint`,
    summary: "Take back the mark on a finding",
    roles: APPROVERS,
    ...aboutRun,
    params: Type.Object({ id: Id, fingerprint: FalseMarkRequest.properties.fingerprint }),
    status: 204,
    handle: async (request, gateway) =>
      unmarkFinding(gateway.db, await runOf(request, gateway), request.params.fingerprint, request.identity),
  }),
];
