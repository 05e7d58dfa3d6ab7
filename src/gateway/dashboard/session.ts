import { randomBytes, timingSafeEqual } from "node:crypto";
import type { Context } from "hono";
import { deleteCookie, getCookie, setCookie } from "hono/cookie";
import type { CookieOptions } from "hono/utils/cookie";
import type { Identity } from "../../contracts/api/index.ts";
import { sha256 } from "../../contracts/common/digest.ts";
import { deleteSession, liveSession, storeSession } from "../../db/access/sessions.ts";
import { ApiError } from "../api-error.ts";
import { identityBySubject } from "../auth/bearer.ts";
import type { Gateway } from "../gateway.ts";

const COOKIE = "sentinel_session";
const SESSION_SECONDS = 12 * 3600;

export interface BrowserSession {
  identity: Identity;
  csrf_token: string;
}

/** Over HTTPS the `__Host-` prefix keeps a sibling subdomain from planting a cookie of its own. */
export function cookieOptions(http: Context, { config }: Gateway): CookieOptions {
  const secure =
    /^\s*https/i.test(http.req.header("X-Forwarded-Proto") ?? "") || /^\s*https:/i.test(config.env.GW_PUBLIC_URL ?? "");
  return { httpOnly: true, sameSite: "Strict", path: "/", secure, prefix: secure ? "host" : undefined };
}

const secretOf = (http: Context, gateway: Gateway): string | undefined =>
  getCookie(http, COOKIE, cookieOptions(http, gateway).prefix);

/** `SENTINEL_TOKEN` cannot be revoked, so changing it ends every session. */
const storedHash = (secret: string, { config }: Gateway): string => sha256(`${secret}.${config.adminToken ?? ""}`);
const csrfToken = (secret: string): string => sha256(`csrf.${secret}`);

export async function signIn(http: Context, gateway: Gateway, identity: Identity): Promise<BrowserSession> {
  const secret = randomBytes(32).toString("base64url");
  await storeSession(gateway.db, storedHash(secret, gateway), identity, SESSION_SECONDS);
  setCookie(http, COOKIE, secret, { ...cookieOptions(http, gateway), maxAge: SESSION_SECONDS });
  gateway.log.info({ component: "dashboard", caller: identity.name }, "Signed in.");
  return { identity, csrf_token: csrfToken(secret) };
}

export async function signOut(http: Context, gateway: Gateway): Promise<void> {
  const secret = secretOf(http, gateway);
  if (secret) await deleteSession(gateway.db, storedHash(secret, gateway));
  deleteCookie(http, COOKIE, cookieOptions(http, gateway));
}

export async function currentSession(http: Context, gateway: Gateway): Promise<BrowserSession | undefined> {
  const secret = secretOf(http, gateway);
  const stored = secret && (await liveSession(gateway.db, storedHash(secret, gateway)));
  if (!stored) return undefined;
  // A token is read again on each request, so that its session ends with it.
  const identity = stored.subject.startsWith("oidc:") ? stored : await identityBySubject(gateway, stored.subject);
  return identity && { identity, csrf_token: csrfToken(secret) };
}

export async function fromSessionCookie(http: Context, gateway: Gateway): Promise<Identity | undefined> {
  const session = http.req.header("Authorization") ? undefined : await currentSession(http, gateway);
  if (!session || ["GET", "HEAD"].includes(http.req.method)) return session?.identity;
  const digest = (token = ""): Buffer => Buffer.from(sha256(token));
  if (timingSafeEqual(digest(http.req.header("X-CSRF-Token")), digest(session.csrf_token))) return session.identity;
  throw new ApiError(403, "csrf", "The request lacks this session's X-CSRF-Token. Reload the page and try again.");
}
