import Type from "typebox";
import {
  Campaign,
  CampaignQuery,
  CampaignSummary,
  Ledger,
  LedgerQuery,
  RepairRequest,
  ResearchRequest,
  SteeringRequest,
  Turn,
} from "../../contracts/api/campaigns.ts";
import { API, Id, IdParams, pageOf } from "../../contracts/api/index.ts";
import { findCampaign, findTurn, readEntries, searchCampaigns } from "../../db/campaigns/campaigns.ts";
import { found } from "../api-error.ts";
import { actorOf } from "../auth/access.ts";
import type { Gateway } from "../gateway.ts";
import { APPROVERS, READERS, type Route, route } from "../route.ts";
import { aboutRun, runOf } from "./runs.ts";

async function campaignOf(id: string, { db }: Gateway): Promise<Campaign> {
  const { conditions: _, ...campaign } = found(await findCampaign(db, id), "campaign");
  return campaign;
}

const aboutCampaign = {
  params: IdParams,
  scope: async ({ params }: { params: { id: string } }, gateway: Gateway): Promise<string> =>
    (await campaignOf(params.id, gateway)).repo,
};

export const campaignRoutes: Route[] = [
  route({
    method: "POST",
    path: `${API}/runs/:id/repair`,
    summary: "Start a campaign to make a held change promote",
    roles: APPROVERS,
    ...aboutRun,
    body: RepairRequest,
    reply: Campaign,
    status: 201,
    async handle(request, gateway) {
      const { startRepair } = await import("../campaigns/create.ts");
      return campaignOf(
        await startRepair(gateway, await runOf(request, gateway), request.body, request.identity),
        gateway,
      );
    },
  }),
  route({
    method: "POST",
    path: `${API}/campaigns`,
    summary: "Start a campaign to improve a metric",
    roles: APPROVERS,
    scope: ({ body }) => body.repo,
    body: ResearchRequest,
    reply: Campaign,
    status: 201,
    async handle({ body, identity, http }, gateway) {
      const { startResearch } = await import("../campaigns/create.ts");
      return campaignOf(await startResearch(gateway, body, identity, http.req.raw.signal), gateway);
    },
  }),
  route({
    method: "GET",
    path: `${API}/campaigns`,
    summary: "List campaigns, newest first",
    roles: READERS,
    scope: "filtered",
    query: CampaignQuery,
    reply: pageOf(CampaignSummary),
    handle: ({ query, identity }, { db }) => searchCampaigns(db, query, identity.repos),
  }),
  route({
    method: "GET",
    path: `${API}/campaigns/:id`,
    summary: "Read a campaign's board",
    roles: READERS,
    ...aboutCampaign,
    reply: Campaign,
    handle: ({ params }, gateway) => campaignOf(params.id, gateway),
  }),
  route({
    method: "GET",
    path: `${API}/campaigns/:id/entries`,
    summary: "Read a campaign's ledger, in order",
    roles: READERS,
    ...aboutCampaign,
    query: LedgerQuery,
    reply: Ledger,
    async handle({ params, query }, gateway) {
      return { items: await readEntries(gateway.db, (await campaignOf(params.id, gateway)).id, query.after) };
    },
  }),
  route({
    method: "GET",
    path: `${API}/campaigns/:id/turns/:turn`,
    summary: "Read the assignment that an agent was given for a turn",
    roles: READERS,
    ...aboutCampaign,
    params: Type.Object({ id: Id, turn: Type.String({ pattern: "^[0-9]{1,9}$" }) }),
    reply: Turn,
    handle: async ({ params }, { db }) => found(await findTurn(db, params.id, Number(params.turn)), "turn"),
  }),
  route({
    method: "POST",
    path: `${API}/campaigns/:id/steering`,
    summary: "Steer, answer, stop, cancel a run, or accept or reject a finding",
    roles: APPROVERS,
    ...aboutCampaign,
    body: SteeringRequest,
    reply: Campaign,
    async handle({ params, body, identity }, gateway) {
      const { steerCampaign } = await import("../../addons/campaigns/steering.ts");
      const campaign = await campaignOf(params.id, gateway);
      const board = await steerCampaign(gateway.db, campaign.id, body, actorOf(identity));
      return { ...campaign, status: board.status, board };
    },
  }),
];
