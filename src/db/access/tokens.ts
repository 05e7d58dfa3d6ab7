import { randomBytes } from "node:crypto";
import { and, desc, eq, getTableColumns, gt, isNull, or, type SQL } from "drizzle-orm";
import type { IssuedToken, Page, Paging, TokenInfo, TokenRequest } from "../../contracts/api/index.ts";
import { sha256 } from "../../contracts/common/digest.ts";
import { InputError } from "../../contracts/common/errors.ts";
import { readPage, storedName } from "../connection/filters.ts";
import { type Db, type Queries, theRow, transaction } from "../connection/transaction.ts";
import { NOW } from "../schema/columns.ts";
import { tokens } from "../schema/tokens.ts";
import { appendAudit } from "./audit.ts";

const { hash, ...columns } = getTableColumns(tokens);
const isLive = and(isNull(tokens.revoked_at), or(isNull(tokens.expires_at), gt(tokens.expires_at, NOW)));

/** Only the token's hash is stored. With 256 random bits behind it, a fast hash is enough. */
export async function issueToken(db: Db, request: TokenRequest, actor: string): Promise<IssuedToken> {
  const expiry = request.expires_at === undefined ? undefined : new Date(request.expires_at);
  if (expiry && !(expiry > new Date())) throw new InputError("expires_at must be a time in the future.");
  const token = `snt_${randomBytes(32).toString("hex")}`;
  const row = {
    hash: sha256(token),
    name: request.name.trim(),
    role: request.role,
    repos: request.repos?.map(storedName),
    github_login: request.github_login?.trim().replace(/^@/, ""),
    emails: request.emails?.map(storedName),
    expires_at: expiry?.toISOString(),
    created_by: actor,
  };
  return transaction(db, async (tx) => {
    const info = theRow(await tx.insert(tokens).values(row).returning(columns));
    await appendAudit(tx, { actor, action: "token.created", payload: info });
    return { ...info, token };
  });
}

/** Undefined when there is no such token. Revoking twice changes nothing. */
export function revokeToken(db: Db, id: string, actor: string): Promise<TokenInfo | undefined> {
  return transaction(db, async (tx) => {
    const unrevoked = and(eq(tokens.id, id), isNull(tokens.revoked_at));
    const [info] = await tx.update(tokens).set({ revoked_at: NOW }).where(unrevoked).returning(columns);
    if (info) await appendAudit(tx, { actor, action: "token.revoked", payload: { id, name: info.name } });
    return info ?? (await tx.select(columns).from(tokens).where(eq(tokens.id, id)))[0];
  });
}

async function findLive(db: Queries, wanted: SQL): Promise<TokenInfo | undefined> {
  return (await db.select(columns).from(tokens).where(and(wanted, isLive)).limit(1))[0];
}

export function liveTokenBySecret(db: Queries, token: string): Promise<TokenInfo | undefined> {
  return findLive(db, eq(hash, sha256(token)));
}

export function liveTokenById(db: Queries, id: string): Promise<TokenInfo | undefined> {
  return findLive(db, eq(tokens.id, id));
}

/** Revoked and expired ones too: they still say which names are one person's. */
export function everyToken(db: Queries): Promise<Pick<TokenInfo, "id" | "name" | "github_login" | "emails">[]> {
  const { id, name, github_login, emails } = tokens;
  return db.select({ id, name, github_login, emails }).from(tokens);
}

export async function hasAdminToken(db: Queries): Promise<boolean> {
  return (await findLive(db, eq(tokens.role, "admin"))) !== undefined;
}

export async function listTokens(db: Queries, paging: Paging): Promise<Page<TokenInfo>> {
  const rows = db.select(columns).from(tokens).orderBy(desc(tokens.created_at), tokens.id);
  return readPage(paging, rows, await db.$count(tokens));
}
