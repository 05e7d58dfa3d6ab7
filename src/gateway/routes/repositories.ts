import { API, KnownRepository, Paging, pageOf } from "../../contracts/api/index.ts";
import { appendAudit } from "../../db/access/audit.ts";
import { storedName } from "../../db/connection/filters.ts";
import { repoTransaction } from "../../db/connection/transaction.ts";
import { listRepositories, saveRepository } from "../../db/repositories/repositories.ts";
import { actorOf } from "../auth/access.ts";
import { ADMINS, READERS, type Route, route } from "../route.ts";

export const repositoryRoutes: Route[] = [
  route({
    method: "GET",
    path: `${API}/repositories`,
    summary: "List the repositories that the gateway knows",
    roles: READERS,
    scope: "filtered",
    query: Paging,
    reply: pageOf(KnownRepository),
    handle: ({ query, identity }, { db }) => listRepositories(db, query, identity.repos),
  }),
  route({
    method: "POST",
    path: `${API}/repositories`,
    summary: "Give a name its URL and default branch, or move it",
    roles: ADMINS,
    scope: "all",
    body: KnownRepository,
    reply: KnownRepository,
    handle({ body, identity }, { db, config }) {
      const payload = { ...body, name: storedName(body.name), url: config.allows(body.url).url };
      return repoTransaction(db, payload.name, async (tx) => {
        await saveRepository(tx, payload);
        await appendAudit(tx, { actor: actorOf(identity), action: "repository.saved", repo: payload.name, payload });
        return payload;
      });
    },
  }),
];
