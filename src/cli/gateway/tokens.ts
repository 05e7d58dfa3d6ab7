import { type IssuedToken, type Page, type TokenInfo, TokenRequest } from "../../contracts/api/index.ts";
import { InputError } from "../../contracts/common/errors.ts";
import { validated } from "../../contracts/common/validate.ts";
import { issueToken, listTokens, revokeToken } from "../../db/access/tokens.ts";
import { type AccessFlags, callGateway, withDatabase } from "./access.ts";

export interface CreateFlags extends AccessFlags {
  role: string;
  repo?: string[];
  githubLogin?: string;
  email?: string[];
  expiresInDays?: string;
}

interface TokenService {
  issue(request: TokenRequest): Promise<IssuedToken>;
  page(page: number): Promise<Page<TokenInfo>>;
  revoke(id: string): Promise<unknown>;
}

const ACTOR = "system:cli";
const DAY_MS = 24 * 3600_000;
const MAX_DAYS = 36_500;

function withTokens(
  flags: AccessFlags,
  missing: "create" | "refuse",
  work: (tokens: TokenService) => Promise<void>,
): Promise<void> {
  const { url } = flags;
  if (url) {
    return work({
      issue: (request) => callGateway(url, "POST", "/tokens", request),
      page: (page) => callGateway(url, "GET", `/tokens?page=${page}`),
      revoke: (id) => callGateway(url, "DELETE", `/tokens/${id}`),
    });
  }
  return withDatabase(flags, missing, (db) =>
    work({
      issue: (request) => issueToken(db, request, ACTOR),
      page: (page) => listTokens(db, { page }),
      revoke: (id) => revokeToken(db, id, ACTOR),
    }),
  );
}

async function allOf(tokens: TokenService): Promise<TokenInfo[]> {
  const all: TokenInfo[] = [];
  for (let page = 1; ; page++) {
    const { items, total } = await tokens.page(page);
    if (all.push(...items) >= total || items.length === 0) return all;
  }
}

function expiryIn(days: string | undefined): string | undefined {
  if (days === undefined) return undefined;
  if (Number(days) > 0 && Number(days) <= MAX_DAYS) return new Date(Date.now() + Number(days) * DAY_MS).toISOString();
  throw new InputError(`--expires-in-days must be a number above 0, and at most ${MAX_DAYS}.`);
}

function standing({ revoked_at, expires_at }: TokenInfo): string {
  if (revoked_at) return "revoked";
  if (!expires_at) return "active";
  return new Date(expires_at) > new Date() ? `until ${expires_at}` : "expired";
}

export function create(name: string, flags: CreateFlags): Promise<void> {
  const { role, repo: repos, githubLogin: github_login, email: emails } = flags;
  const fields = { name, role, repos, github_login, emails, expires_at: expiryIn(flags.expiresInDays) };
  const request = validated(TokenRequest, fields, "Cannot issue this token");
  return withTokens(flags, "create", async (tokens) => {
    const { id, token } = await tokens.issue(request);
    console.error(`Issued token ${id}. It is not shown again.`);
    console.log(token);
  });
}

export function list(flags: AccessFlags): Promise<void> {
  return withTokens(flags, "refuse", async (tokens) => {
    for (const token of await allOf(tokens)) {
      const cells = [token.id, token.name, token.role, token.repos?.join(",") ?? "*", standing(token)];
      console.log(cells.map((cell) => cell.replace(/\p{Cc}/gu, " ")).join("\t"));
    }
  });
}

export function revoke(which: string, flags: AccessFlags): Promise<void> {
  return withTokens(flags, "refuse", async (tokens) => {
    const named = (await allOf(tokens)).filter(
      ({ id, name, revoked_at }) => id === which || (name === which && !revoked_at),
    );
    const [token, another] = named;
    if (!token) throw new InputError(`No token has the id or name "${which}".`);
    if (another)
      throw new InputError(`Several tokens are named "${which}". Give an id: ${named.map(({ id }) => id).join(", ")}.`);
    await tokens.revoke(token.id);
    console.log(`Revoked token ${token.id}.`);
  });
}
