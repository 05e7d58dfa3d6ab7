import type { KeyObject } from "node:crypto";
import { createAppAuth } from "@octokit/auth-app";
import type { ServiceError } from "../http.ts";
import type { Api, Bearer } from "./api.ts";

/** Who Sentinel is on GitHub. */
export interface Identity {
  bearerFor(slug: string): Promise<Bearer>;
  /** Replaces a token that GitHub has refused. Unset if there is no other to be had. */
  renew?(slug: string): Promise<unknown>;
  cloneToken(slug: string): Promise<string>;
  pushToken(slug: string): Promise<string>;
  /** The login that our comments carry. */
  login(): Promise<string>;
}

export function tokenIdentity(api: Api, token: string): Identity {
  const bearer = { token, account: "token" };
  let login: string | undefined;
  return {
    bearerFor: async () => bearer,
    cloneToken: async () => token,
    pushToken: async () => token,
    async login() {
      login ??= (await api(async () => bearer).request("GET /user")).data.login;
      return login;
    },
  };
}

export function appIdentity(api: Api, appId: string, key: KeyObject): Identity {
  const { request } = api(
    async (): Promise<Bearer> => ({ token: (await auth({ type: "app" })).token, account: "app" }),
  );
  const auth = createAppAuth({ appId, privateKey: `${key.export({ type: "pkcs8", format: "pem" })}`, request });
  const installations = new Map<string, number>();
  let login: string | undefined;

  /** A token for one repository, with all the App's permissions unless `permissions` narrows them. */
  async function bearerFor(
    slug: string,
    how: { permissions?: Record<string, string>; refresh?: true } = {},
  ): Promise<Bearer> {
    const known = installations.get(slug);
    const installationId: number = known ?? (await request(`GET /repos/${slug}/installation`)).data.id;
    installations.set(slug, installationId);
    try {
      const { token } = await auth({
        type: "installation",
        installationId,
        repositoryNames: slug.split("/").slice(1),
        ...how,
      });
      return { token, account: `installation ${installationId}` };
    } catch (error) {
      installations.delete(slug);
      // An App that was installed anew has another id.
      if (known && (error as ServiceError).status === 404) return bearerFor(slug, how);
      throw error;
    }
  }

  return {
    bearerFor,
    renew: (slug) => bearerFor(slug, { refresh: true }),
    cloneToken: async (slug) => (await bearerFor(slug, { permissions: { contents: "read" } })).token,
    pushToken: async (slug) => (await bearerFor(slug)).token,
    async login() {
      login ??= `${(await request("GET /app")).data?.slug}[bot]`;
      return login;
    },
  };
}
