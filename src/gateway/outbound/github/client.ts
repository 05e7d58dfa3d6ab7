import { composePaginateRest } from "@octokit/plugin-paginate-rest";
import { ServiceError } from "../http.ts";
import type { GitHubSettings } from "../settings.ts";
import { githubApi } from "./api.ts";
import { appIdentity, type Identity, tokenIdentity } from "./identity.ts";

const PAGE_SIZE = 100;
const MAX_PAGES = 100;
const SLUG = /^[\w-]+\/(?!\.\.?$)[\w.-]+$/;

/** Calls under `/repos/{owner}/{name}`. */
export interface RepositoryClient {
  call<Body>(method: "GET" | "POST" | "PATCH", path: string, body?: object): Promise<Body>;
  /** A list that GitHub wraps in an object with its `total_count` comes as the bare list. */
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

  function repository(slug: string): RepositoryClient {
    const octokit = api(() => identity.bearerFor(slug));
    octokit.hook.wrap("request", async (request, options) => {
      try {
        return await request(options);
      } catch (error) {
        if ((error as ServiceError).status !== 401 || !identity.renew) throw error;
        await identity.renew(slug);
        return request(options);
      }
    });
    return {
      call: async (method, path, data) =>
        (await octokit.request(`${method} /repos/${slug}${path}`, data && { data })).data,
      async *pages<Page>(list: string, query?: Record<string, string>) {
        const pages = composePaginateRest.iterator(octokit, `GET /repos/${slug}${list}`, {
          ...query,
          per_page: PAGE_SIZE,
        });
        let count = 0;
        for await (const { data, url } of pages) {
          // The plugin turns a 409 into an empty page, and an unknown list must not read as an empty one.
          if (!url) throw new ServiceError("GitHub answered 409.", { status: 409 });
          if (++count > MAX_PAGES)
            throw new ServiceError(`GitHub lists over ${MAX_PAGES * PAGE_SIZE} items at ${list}.`);
          yield data as Page;
        }
      },
    };
  }

  const { cloneToken, pushToken, login } = identity;
  return { cloneToken, pushToken, login, repository, slugOf: (cloneUrl) => slugUnder(url, cloneUrl) };
}
