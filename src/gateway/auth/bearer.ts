import { timingSafeEqual } from "node:crypto";
import type { Context } from "hono";
import type { Identity, TokenInfo } from "../../contracts/api/index.ts";
import { sha256 } from "../../contracts/common/digest.ts";
import { liveTokenById, liveTokenBySecret } from "../../db/access/tokens.ts";
import { ApiError } from "../api-error.ts";
import type { Gateway } from "../gateway.ts";
import { ServiceError } from "../outbound/index.ts";

const FIRST_ADMIN: Identity = { subject: "env:admin", name: "admin", role: "admin", repos: null, github_login: null };

function tokenIdentity({ id, name, role, repos, github_login, emails }: TokenInfo): Identity {
  return { subject: `token:${id}`, name, role, repos, github_login, emails };
}

export async function bearerIdentity(gateway: Gateway, bearer: string): Promise<Identity | undefined> {
  const { adminToken } = gateway.config;
  if (adminToken && timingSafeEqual(Buffer.from(sha256(bearer)), Buffer.from(sha256(adminToken)))) return FIRST_ADMIN;
  const token = await liveTokenBySecret(gateway.db, bearer);
  if (token) return tokenIdentity(token);
  return gateway.verifyOidc?.(bearer).catch((error) => {
    throw error instanceof ServiceError ? new ApiError(503, "issuer_unavailable", error.message) : error;
  });
}

/** Reads a token's identity again. Undefined once the token is revoked or has expired. */
export async function identityBySubject(gateway: Gateway, subject: string): Promise<Identity | undefined> {
  if (subject === FIRST_ADMIN.subject) return gateway.config.adminToken ? FIRST_ADMIN : undefined;
  const token = subject.startsWith("token:") ? await liveTokenById(gateway.db, subject.slice(6)) : undefined;
  return token && tokenIdentity(token);
}

export async function fromBearerHeader(http: Context, gateway: Gateway): Promise<Identity | undefined> {
  const bearer = /^Bearer +(\S.*)$/i.exec(http.req.header("Authorization") ?? "")?.[1];
  return bearer === undefined ? undefined : bearerIdentity(gateway, bearer);
}
