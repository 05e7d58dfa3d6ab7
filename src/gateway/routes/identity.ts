import {
  API,
  Identity,
  IdParams,
  IssuedToken,
  Paging,
  pageOf,
  TokenInfo,
  TokenRequest,
} from "../../contracts/api/index.ts";
import { issueToken, listTokens, revokeToken } from "../../db/access/tokens.ts";
import { found } from "../api-error.ts";
import { actorOf } from "../auth/access.ts";
import { ADMINS, ANY_ROLE, type Route, route } from "../route.ts";

/** An admin of some repositories could otherwise issue a token for all. */
const adminOfAll = { roles: ADMINS, scope: "all" } as const;

export const identityRoutes: Route[] = [
  route({
    method: "GET",
    path: `${API}/whoami`,
    summary: "Read the caller's name, role and scope",
    roles: ANY_ROLE,
    scope: "none",
    reply: Identity,
    handle: ({ identity }) => identity,
  }),
  route({
    method: "GET",
    path: `${API}/tokens`,
    summary: "List tokens, without their secrets",
    ...adminOfAll,
    query: Paging,
    reply: pageOf(TokenInfo),
    handle: ({ query }, { db }) => listTokens(db, query),
  }),
  route({
    method: "POST",
    path: `${API}/tokens`,
    summary: "Issue a token, which is shown this once",
    ...adminOfAll,
    body: TokenRequest,
    reply: IssuedToken,
    status: 201,
    handle: ({ body, identity }, { db }) => issueToken(db, body, actorOf(identity)),
  }),
  route({
    method: "DELETE",
    path: `${API}/tokens/:id`,
    summary: "Revoke a token",
    ...adminOfAll,
    params: IdParams,
    reply: TokenInfo,
    handle: async ({ params, identity }, { db }) => found(await revokeToken(db, params.id, actorOf(identity)), "token"),
  }),
];
