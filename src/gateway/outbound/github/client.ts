import { ServiceError } from "../http.ts";
import type { GitHubSettings } from "../settings.ts";
import { type ApiReply, type ApiRequest, githubApi } from "./api.ts";
import { appIdentity, type Identity, tokenIdentity } from "./identity.ts";

const PAGE_SIZE = 100;
const MAX_PAGES = 100;
const SLUG = /^[\w-]+\/(?!\.\.?$)[\w.-]+$/;

/** Calls under `/repos/{owner}/{name}`. */
export interface RepositoryClient {
  call<Body>(method: ApiRequest["method"], path: string, body?: object): Promise<Body>;
  pages<Page>(path: string, query?: Record<string, string>): AsyncGenerator<Page>;
}

export interface GitHubClient extends Pick<Identity, "cloneToken" | "pushToken" | "login"> {
  /** `owner/name`, if the URL is that of a repository on this GitHub. */
  slugOf(cloneUrl: string): string | undefined;
  repository(slug: string): RepositoryClient;
}

function slugUnder(serverUrl: string, cloneUrl: string): string | undefined {
  const spelledOut = cloneUrl.replace(/^([\w.-]+@[\w.-]+):\/?/, "ssh://$1/");
  if (!URL.canParse(spelledOut)) return undefined;
  const [server, url] = [new URL(`${serverUrl}/`), new URL(spelledOut)];
  if (url.hostname.toLowerCase() !== server.hostname || !url.pathname.startsWith(server.pathname)) return undefined;
  if (url.protocol !== "ssh:" && url.port !== server.port) return undefined;
  const slug = url.pathname.slice(server.pathname.length).replace(/(\.git)?\/?$/, "");
  return SLUG.test(slug) ? slug : undefined;
}

export function githubClient({ url, apiUrl, credentials }: GitHubSettings): GitHubClient {
  const api = githubApi(apiUrl);
  const identity =
    "token" in credentials
      ? tokenIdentity(api, credentials.token)
      : appIdentity(api, credentials.appId, credentials.key);

  async function request<Body>(slug: string, call: ApiRequest): Promise<ApiReply<Body>> {
    try {
      return await api<Body>(await identity.bearerFor(slug), call);
    } catch (error) {
      if (!(error instanceof ServiceError && error.status === 401 && identity.forget(slug))) throw error;
      return api<Body>(await identity.bearerFor(slug), call);
    }
  }

  return {
    cloneToken: identity.cloneToken,
    pushToken: identity.pushToken,
    login: identity.login,
    slugOf: (cloneUrl) => slugUnder(url, cloneUrl),
    repository: (slug) => ({
      async call<Body>(method: ApiRequest["method"], path: string, body?: object) {
        return (await request<Body>(slug, { method, path: `/repos/${slug}${path}`, body })).body;
      },
      async *pages<Page>(list: string, query?: Record<string, string>) {
        let path: string | undefined =
          `/repos/${slug}${list}?${new URLSearchParams({ ...query, per_page: `${PAGE_SIZE}` })}`;
        for (let page = 1; path; page++) {
          if (page > MAX_PAGES) throw new ServiceError(`GitHub lists over ${MAX_PAGES * PAGE_SIZE} items at ${list}.`);
          const reply: ApiReply<Page> = await request<Page>(slug, { method: "GET", path });
          yield reply.body;
          path = reply.next;
        }
      },
    }),
  };
}
