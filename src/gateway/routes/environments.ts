import {
  API,
  Deployment,
  DeploymentReport,
  DeploymentRequest,
  EnvironmentState,
  HealthReport,
  Incident,
  IncidentRequest,
  PlaceQuery,
  pageOf,
} from "../../contracts/api/index.ts";
import { InputError } from "../../contracts/common/errors.ts";
import { appendAudit } from "../../db/access/audit.ts";
import { storedName } from "../../db/connection/filters.ts";
import { repoTransaction } from "../../db/connection/transaction.ts";
import { currentDeployment, deploymentOfRun, listDeployments } from "../../db/releases/deployments.ts";
import { countWaiting, healthOf, listEnvironments, type Place, setHealth } from "../../db/releases/environments.ts";
import { incidentTimes, insertIncident, listIncidents } from "../../db/releases/incidents.ts";
import { deployWindow, freezeAt } from "../../tools/context/deploy-window.ts";
import { ApiError, found } from "../api-error.ts";
import { actorOf } from "../auth/access.ts";
import type { Gateway } from "../gateway.ts";
import { reportDeployment } from "../outcomes/deployments.ts";
import { knownSettings, noticeOperatorsFreezes } from "../outcomes/holds.ts";
import { recordDeployment } from "../outcomes/settle.ts";
import { ADMINS, APPROVERS, READERS, type Route, route, SUBMITTERS } from "../route.ts";
import { aboutRun, runOf } from "./runs.ts";

const WEEK_MS = 7 * 24 * 3600_000;
const CLOCK_SKEW_MS = 5 * 60_000;

const listing = { method: "GET", roles: READERS, scope: "filtered", query: PlaceQuery } as const;
const repoInBody = ({ body }: { body: Place }): string => body.repo;
const placeOf = ({ repo, env }: Place): Place => ({ repo: storedName(repo), env: storedName(env) });

async function stateOf(gateway: Gateway, place: Place): Promise<EnvironmentState> {
  const [{ db }, now] = [gateway, new Date()];
  const deployment = (await currentDeployment(db, place)) ?? null;
  const settings = await knownSettings(gateway, db, place.repo);
  return {
    ...place,
    commit: deployment?.commit ?? null,
    deployment,
    health: await healthOf(db, place),
    incidents_7d: (await incidentTimes(db, place, new Date(now.getTime() - WEEK_MS))).length,
    waiting: await countWaiting(db, place),
    freeze: freezeAt(settings, place.env, now),
    deploy_window: deployWindow(settings, place.env, now),
  };
}

function pastTime(text: string | undefined): string {
  const time = new Date(text ?? Date.now());
  if (time.getTime() > 0 && time.getTime() < Date.now() + CLOCK_SKEW_MS) return time.toISOString();
  throw new InputError("occurred_at must be a time between 1970 and now.");
}

export const environmentRoutes: Route[] = [
  route({
    ...listing,
    path: `${API}/environments`,
    summary: "List what each environment runs, with its health and freezes",
    reply: pageOf(EnvironmentState),
    async handle({ query, identity }, gateway) {
      noticeOperatorsFreezes(gateway);
      const page = await listEnvironments(gateway.db, query, identity.repos);
      return { ...page, items: await Promise.all(page.items.map((place) => stateOf(gateway, place))) };
    },
  }),
  route({
    method: "POST",
    path: `${API}/environments/health`,
    summary: "Set an environment's health",
    roles: APPROVERS,
    scope: repoInBody,
    body: HealthReport,
    reply: EnvironmentState,
    async handle({ body, identity }, gateway) {
      const place = placeOf(body);
      await repoTransaction(gateway.db, place.repo, async (tx) => {
        await setHealth(tx, place, body.health);
        const payload = { env: place.env, health: body.health };
        await appendAudit(tx, {
          actor: actorOf(identity),
          action: "environment.health_set",
          repo: place.repo,
          payload,
        });
      });
      return stateOf(gateway, place);
    },
  }),
  route({
    ...listing,
    path: `${API}/deployments`,
    summary: "List deployments, newest first",
    reply: pageOf(Deployment),
    handle: ({ query, identity }, { db }) => listDeployments(db, query, identity.repos),
  }),
  route({
    method: "POST",
    path: `${API}/deployments`,
    summary: "Record a deployment made outside the gate",
    // It sets the base of the next promotion, and clears a commit for the next rung.
    roles: ADMINS,
    scope: repoInBody,
    body: DeploymentRequest,
    reply: Deployment,
    status: 201,
    handle({ body, identity }, gateway) {
      const made = {
        ...placeOf(body),
        commit: body.commit.toLowerCase(),
        detail: body.detail ?? "",
        by: actorOf(identity),
      };
      return repoTransaction(gateway.db, made.repo, (tx) =>
        recordDeployment(gateway, tx, { ...made, run_id: null, status: "succeeded" }),
      );
    },
  }),
  route({
    method: "POST",
    path: `${API}/runs/:id/deployment`,
    summary: "Report how a run's deployment ended",
    roles: SUBMITTERS,
    ...aboutRun,
    body: DeploymentReport,
    reply: Deployment,
    async handle(request, gateway) {
      const run = await runOf(request, gateway);
      const { status, detail = "" } = request.body;
      return repoTransaction(gateway.db, run.repo, async (tx) => {
        const deployment = found(await deploymentOfRun(tx, run.run_id), "deployment");
        if (deployment.status === status) return deployment;
        if (deployment.status === "failed" || deployment.status === "succeeded") {
          throw new ApiError(409, "finished", `This deployment has already ${deployment.status}.`);
        }
        return reportDeployment(gateway, tx, run, deployment.id, { actor: actorOf(request.identity), status, detail });
      });
    },
  }),
  route({
    ...listing,
    path: `${API}/incidents`,
    summary: "List incidents, newest first",
    reply: pageOf(Incident),
    handle: ({ query, identity }, { db }) => listIncidents(db, query, identity.repos),
  }),
  route({
    method: "POST",
    path: `${API}/incidents`,
    summary: "Record an incident",
    roles: ["submitter", ...APPROVERS],
    scope: repoInBody,
    body: IncidentRequest,
    reply: Incident,
    status: 201,
    handle({ body, identity }, { db }) {
      const { kind = "incident", detail = "" } = body;
      const values = { ...placeOf(body), kind, detail, by: actorOf(identity), occurred_at: pastTime(body.occurred_at) };
      return repoTransaction(db, values.repo, async (tx) => {
        const incident = await insertIncident(tx, values);
        const { by: actor, repo, run_id, ...payload } = incident;
        await appendAudit(tx, { actor, action: "incident.recorded", repo, run_id, payload });
        return incident;
      });
    },
  }),
];
