import Type from "typebox";
import {
  API,
  closed,
  IdParams,
  isWaiting,
  OverrideRequest,
  pageOf,
  RunAccepted,
  RunEventsQuery,
  RunQuery,
  RunStatus,
  RunSummary,
} from "../../contracts/api/index.ts";
import { EventRequest } from "../../contracts/change/event.ts";
import { InputError } from "../../contracts/common/errors.ts";
import { RunDocument } from "../../contracts/decision/run-document.ts";
import { findRun } from "../../db/runs/runs.ts";
import { searchRuns } from "../../db/runs/search.ts";
import type { RunRow } from "../../db/schema/runs.ts";
import { renderMarkdown } from "../../reporters/markdown.ts";
import { renderSarif } from "../../reporters/sarif.ts";
import { found } from "../api-error.ts";
import type { Gateway } from "../gateway.ts";
import { readPublicUrl } from "../outbound/settings.ts";
import { stopRun } from "../outcomes/conclude.ts";
import { overrideGuards } from "../outcomes/override.ts";
import { catchUp } from "../outcomes/reread.ts";
import { ADMINS, ANY_ROLE, APPROVERS, type Route, RUN_READERS, route, SUBMITTERS } from "../route.ts";
import { streamChanges, streamRun } from "../runs/streams.ts";
import { rerun, submitEvent } from "../runs/submit.ts";
import { liveDocument, statusView } from "../runs/views.ts";

/** A job summary takes 1 MiB. */
const MARKDOWN_LIMIT = 1_000_000;
const EVENT_STREAM = ["text/event-stream"];
const [MARKDOWN, SARIF] = ["text/markdown; charset=utf-8", "application/sarif+json"];

const FormatQuery = Type.Object({ format: Type.Optional(Type.Enum(["json", "markdown", "sarif"])) }, closed);

type AboutRun = { params: { id: string } };

export async function runOf({ params }: AboutRun, { db }: Gateway): Promise<RunRow> {
  return found(await findRun(db, params.id), "run");
}

/** For the routes under `/runs/:id`. */
export const aboutRun = {
  params: IdParams,
  scope: async (request: AboutRun, gateway: Gateway): Promise<string> => (await runOf(request, gateway)).repo,
};

export const runRoutes: Route[] = [
  route({
    method: "POST",
    path: `${API}/simulate`,
    summary: "Queue a run for an event, or return the run that its event_id already has",
    roles: SUBMITTERS,
    scope: ({ body }) => body.repo.name,
    body: EventRequest,
    reply: RunAccepted,
    status: 202,
    handle: ({ body, identity }, gateway) => submitEvent(gateway, body, identity),
  }),
  route({
    method: "GET",
    path: `${API}/runs`,
    summary: "List runs, newest first",
    roles: RUN_READERS,
    scope: "filtered",
    query: RunQuery,
    reply: pageOf(RunSummary),
    handle: ({ query, identity }, { db }) => searchRuns(db, query, identity.repos),
  }),
  route({
    method: "GET",
    path: `${API}/events`,
    summary: "Stream a hint each time a run or the registry changes",
    roles: ANY_ROLE,
    scope: "filtered",
    produces: EVENT_STREAM,
    handle: ({ http, identity }, gateway) => streamChanges(http, gateway, identity),
  }),
  route({
    method: "GET",
    path: `${API}/runs/:id`,
    summary: "Read the run document",
    roles: RUN_READERS,
    ...aboutRun,
    query: FormatQuery,
    reply: RunDocument,
    produces: [MARKDOWN, SARIF],
    async handle(request, gateway) {
      const { query, http } = request;
      const run = await runOf(request, gateway);
      const document = await liveDocument(gateway.db, run);
      const site = readPublicUrl(gateway.config.env);
      if (query.format === "sarif") {
        const rulesPage = `${site ?? new URL(http.req.url).origin}/rules`;
        return http.body(renderSarif(document, rulesPage), 200, { "Content-Type": SARIF });
      }
      if (query.format !== "markdown") return document;
      const url = site ? `${site}/runs/${run.run_id}` : undefined;
      const text = renderMarkdown(document, { limit: MARKDOWN_LIMIT, url, note: run.note ?? undefined });
      return http.body(text, 200, { "Content-Type": MARKDOWN });
    },
  }),
  route({
    method: "GET",
    path: `${API}/runs/:id/status`,
    summary: "Read a run's outcome, approval, override, deployment and messages",
    roles: RUN_READERS,
    ...aboutRun,
    reply: RunStatus,
    handle: async (request, gateway) => statusView(gateway, await runOf(request, gateway), request.identity),
  }),
  route({
    method: "GET",
    path: `${API}/runs/:id/events`,
    summary: "Stream a run's events, from the first or from Last-Event-ID",
    roles: RUN_READERS,
    ...aboutRun,
    query: RunEventsQuery,
    produces: EVENT_STREAM,
    async handle(request, gateway) {
      const { http, query } = request;
      const last = http.req.header("Last-Event-ID") || `${query.after ?? 0}`;
      if (!/^\d{1,9}$/.test(last)) throw new InputError("Last-Event-ID must be the id of one of the run's events.");
      const { run_id } = await runOf(request, gateway);
      return streamRun(http, gateway, run_id, Number(last), query.until === "outcome");
    },
  }),
  route({
    method: "POST",
    path: `${API}/runs/:id/rerun`,
    summary: "Run the same event again, as a new run",
    roles: APPROVERS,
    ...aboutRun,
    reply: RunAccepted,
    status: 202,
    handle: async (request, gateway) => rerun(gateway, await runOf(request, gateway), request.identity),
  }),
  route({
    method: "POST",
    path: `${API}/runs/:id/refresh`,
    summary: "Read again what may have changed while a run waits, as a vote does",
    roles: APPROVERS,
    ...aboutRun,
    reply: RunStatus,
    async handle(request, gateway) {
      const run = await runOf(request, gateway);
      if (isWaiting(run.outcome)) await catchUp(gateway, run);
      return statusView(gateway, await runOf(request, gateway), request.identity);
    },
  }),
  route({
    method: "POST",
    path: `${API}/runs/:id/stop`,
    summary: "Stop a run and end its test processes",
    roles: APPROVERS,
    ...aboutRun,
    reply: RunStatus,
    async handle(request, gateway) {
      await stopRun(gateway, await runOf(request, gateway), request.identity);
      return statusView(gateway, await runOf(request, gateway), request.identity);
    },
  }),
  route({
    method: "POST",
    path: `${API}/runs/:id/override`,
    summary: "Lift the guards that hold a run",
    roles: ADMINS,
    ...aboutRun,
    body: OverrideRequest,
    reply: RunStatus,
    async handle(request, gateway) {
      await overrideGuards(gateway, await runOf(request, gateway), request.identity, request.body);
      return statusView(gateway, await runOf(request, gateway), request.identity);
    },
  }),
];
