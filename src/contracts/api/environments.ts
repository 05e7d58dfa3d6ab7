import Type from "typebox";
import { Count, Timestamp } from "../common/envelope.ts";
import { EnvContext } from "../decision/env-context.ts";
import { closed, EnvironmentName, Id, nullable, paging, Remark, RepoName } from "./common.ts";

const FullCommit = Type.String({ pattern: "^([0-9a-fA-F]{40}|[0-9a-fA-F]{64})$" });
const place = { repo: RepoName, env: EnvironmentName };

export const PlaceQuery = Type.Object(
  { repo: Type.Optional(RepoName), env: Type.Optional(EnvironmentName), ...paging },
  closed,
);
export type PlaceQuery = Type.Static<typeof PlaceQuery>;

/**
 * `pending` waits for its workflow to be dispatched, `recorded` has no workflow to dispatch, and `succeeded` is
 * reported by whoever deploys. An environment runs the commit of its latest deployment that has not `failed`.
 */
export const DeploymentStatus = Type.Enum(["pending", "dispatched", "simulated", "recorded", "succeeded", "failed"]);
export type DeploymentStatus = Type.Static<typeof DeploymentStatus>;

export const Deployment = Type.Object({
  id: Id,
  ...place,
  commit: Type.String(),
  previous_commit: nullable(Type.String()),
  /** Null for a deployment made outside the gate. */
  run_id: nullable(Id),
  status: DeploymentStatus,
  /** It went back to a commit that the environment had run before. */
  rollback: Type.Boolean(),
  detail: Type.String(),
  by: Type.String(),
  created_at: Timestamp,
});
export type Deployment = Type.Static<typeof Deployment>;

export const DeploymentRequest = Type.Object({ ...place, commit: FullCommit, detail: Type.Optional(Remark) }, closed);
export type DeploymentRequest = Type.Static<typeof DeploymentRequest>;

export const DeploymentReport = Type.Object(
  { status: Type.Enum(["succeeded", "failed"]), detail: Type.Optional(Remark) },
  closed,
);
export type DeploymentReport = Type.Static<typeof DeploymentReport>;

const IncidentKind = Type.Enum(["incident", "revert"]);

export const Incident = Type.Object({
  id: Id,
  ...place,
  kind: IncidentKind,
  detail: Type.String(),
  /** The run that promoted what the environment ran at the time. */
  run_id: nullable(Id),
  by: Type.String(),
  occurred_at: Timestamp,
});
export type Incident = Type.Static<typeof Incident>;

export const IncidentRequest = Type.Object(
  { ...place, kind: Type.Optional(IncidentKind), detail: Type.Optional(Remark), occurred_at: Type.Optional(Timestamp) },
  closed,
);
export type IncidentRequest = Type.Static<typeof IncidentRequest>;

export const Health = EnvContext.properties.env_stability;
export type Health = Type.Static<typeof Health>;

export const HealthReport = Type.Object({ ...place, health: Health }, closed);
export type HealthReport = Type.Static<typeof HealthReport>;

export const EnvironmentState = Type.Object({
  ...place,
  commit: nullable(Type.String()),
  /** The deployment that put `commit` there. */
  deployment: nullable(Deployment),
  health: Health,
  incidents_7d: Count,
  /** Runs to this environment that are held or wait for approval. */
  waiting: Count,
  /** As of now, by the `.sentinel.yaml` that the repository's latest run or vote read. */
  freeze: EnvContext.properties.freeze,
  deploy_window: EnvContext.properties.deploy_window,
});
export type EnvironmentState = Type.Static<typeof EnvironmentState>;

/** A name belongs to the URL of its first event, until an admin moves it. */
export const KnownRepository = Type.Object(
  {
    name: RepoName,
    url: Type.String({ minLength: 1, maxLength: 4096 }),
    default_branch: Type.String({ minLength: 1, maxLength: 1000 }),
  },
  closed,
);
export type KnownRepository = Type.Static<typeof KnownRepository>;
