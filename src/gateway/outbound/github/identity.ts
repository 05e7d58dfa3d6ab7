import type { KeyObject } from "node:crypto";
import { SignJWT } from "jose";
import type { Api, Bearer } from "./api.ts";

/** Who Sentinel is on GitHub. */
export interface Identity {
  bearerFor(slug: string): Promise<Bearer>;
  /** Drops a token that GitHub has refused. False if there is no other to be had. */
  forget(slug: string): boolean;
  cloneToken(slug: string): Promise<string>;
  pushToken(slug: string): Promise<string>;
  /** The login that our comments carry. */
  login(): Promise<string>;
}

/** An App's JWT may live ten minutes; both ends leave a minute for a clock that is off. */
const JWT_SECONDS = { before: 60, after: 540 };
const RENEW_BEFORE_MS = 5 * 60_000;

export function tokenIdentity(api: Api, token: string): Identity {
  const bearer = { token, account: "token" };
  let login: string | undefined;
  return {
    bearerFor: async () => bearer,
    forget: () => false,
    cloneToken: async () => token,
    pushToken: async () => token,
    async login() {
      login ??= (await api<{ login: string }>(bearer, { method: "GET", path: "/user" })).body.login;
      return login;
    },
  };
}

export function appIdentity(api: Api, appId: string, key: KeyObject): Identity {
  const tokens = new Map<string, Bearer & { expires: number }>();
  let login: string | undefined;

  async function asApp<Body>(method: "GET" | "POST", path: string, body?: object): Promise<Body> {
    const now = Math.floor(Date.now() / 1000);
    const claims = { iss: appId, iat: now - JWT_SECONDS.before, exp: now + JWT_SECONDS.after };
    const token = await new SignJWT(claims).setProtectedHeader({ alg: "RS256", typ: "JWT" }).sign(key);
    return (await api<Body>({ token, account: "app" }, { method, path, body })).body;
  }

  /** A token for one repository, with all the App's permissions unless `permissions` narrows them. */
  async function installationToken(name: string, slug: string, permissions?: object): Promise<Bearer> {
    const known = tokens.get(name);
    if (known && known.expires - Date.now() > RENEW_BEFORE_MS) return known;
    const { id } = await asApp<{ id: number }>("GET", `/repos/${slug}/installation`);
    const { token, expires_at } = await asApp<{ token: string; expires_at: string }>(
      "POST",
      `/app/installations/${id}/access_tokens`,
      { repositories: slug.split("/").slice(1), permissions },
    );
    const fresh = { token, account: `installation ${id}`, expires: Date.parse(expires_at) };
    tokens.set(name, fresh);
    return fresh;
  }

  return {
    bearerFor: (slug) => installationToken(slug, slug),
    forget: (slug) => tokens.delete(slug),
    cloneToken: async (slug) => (await installationToken(`clone ${slug}`, slug, { contents: "read" })).token,
    pushToken: async (slug) => (await installationToken(slug, slug)).token,
    async login() {
      login ??= `${(await asApp<{ slug: string }>("GET", "/app")).slug}[bot]`;
      return login;
    },
  };
}
