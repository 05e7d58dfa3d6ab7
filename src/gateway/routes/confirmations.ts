import { API, ConfirmationRequest, Paging, pageOf, RunStatus, RunSummary } from "../../contracts/api/index.ts";
import { listUnconfirmed } from "../../db/releases/confirmations.ts";
import { summaryOf } from "../../db/runs/search.ts";
import { answerRestored } from "../outcomes/confirm.ts";
import { ADMINS, READERS, type Route, route } from "../route.ts";
import { statusView } from "../runs/views.ts";
import { aboutRun, runOf } from "./runs.ts";

export const confirmationRoutes: Route[] = [
  route({
    method: "GET",
    path: `${API}/confirmations`,
    summary: "List the promotions that wait for an admin after a restore, oldest first",
    roles: READERS,
    scope: "filtered",
    query: Paging,
    reply: pageOf(RunSummary),
    async handle({ query, identity }, { db }) {
      const page = await listUnconfirmed(db, query, identity.repos);
      return { ...page, items: page.items.map(summaryOf) };
    },
  }),
  route({
    method: "POST",
    path: `${API}/runs/:id/confirmation`,
    summary: "Confirm or discard a promotion that was pending in a restored backup",
    roles: ADMINS,
    ...aboutRun,
    body: ConfirmationRequest,
    reply: RunStatus,
    async handle(request, gateway) {
      await answerRestored(gateway, await runOf(request, gateway), request.identity, request.body);
      return statusView(gateway, await runOf(request, gateway), request.identity);
    },
  }),
];
