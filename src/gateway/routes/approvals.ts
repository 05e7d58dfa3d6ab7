import { API, Approval, ApprovalQuery, IdParams, pageOf, VoteRequest } from "../../contracts/api/index.ts";
import { type ApprovalWithRun, findApproval, searchApprovals } from "../../db/releases/approvals.ts";
import { found } from "../api-error.ts";
import type { Gateway } from "../gateway.ts";
import { castVote } from "../outcomes/votes.ts";
import { APPROVERS, READERS, type Route, route } from "../route.ts";
import { approvalView, readerOf } from "../runs/views.ts";

type AboutApproval = { params: { id: string } };

async function approvalOf({ params }: AboutApproval, { db }: Gateway): Promise<ApprovalWithRun> {
  return found(await findApproval(db, "id", params.id), "approval");
}

const aboutApproval = {
  path: `${API}/approvals/:id`,
  params: IdParams,
  reply: Approval,
  scope: async (request: AboutApproval, gateway: Gateway): Promise<string> =>
    (await approvalOf(request, gateway)).run.repo,
};

export const approvalRoutes: Route[] = [
  route({
    method: "GET",
    path: `${API}/approvals`,
    summary: "List approvals, oldest first",
    roles: READERS,
    scope: "filtered",
    query: ApprovalQuery,
    reply: pageOf(Approval),
    async handle({ query, identity }, gateway) {
      const page = await searchApprovals(gateway.db, query, identity.repos);
      const reader = await readerOf(gateway, identity);
      return { ...page, items: await Promise.all(page.items.map((item) => approvalView(reader, item))) };
    },
  }),
  route({
    method: "GET",
    ...aboutApproval,
    summary: "Read an approval",
    roles: READERS,
    handle: async (request, gateway) =>
      approvalView(await readerOf(gateway, request.identity), await approvalOf(request, gateway)),
  }),
  route({
    method: "POST",
    ...aboutApproval,
    summary: "Approve, or reject with a comment",
    roles: APPROVERS,
    body: VoteRequest,
    async handle(request, gateway) {
      await castVote(gateway, (await approvalOf(request, gateway)).run, request.identity, request.body);
      return approvalView(await readerOf(gateway, request.identity), await approvalOf(request, gateway));
    },
  }),
];
