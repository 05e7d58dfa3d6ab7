import { jsonHeaders, requestJson } from "../http.ts";
import { variable } from "../runner.ts";

const PAGE_SIZE = 100;
const RETRY_MS = 60_000;
/** Not the gateway's marker, so that the two never overwrite each other. */
const MARKER = "<!-- sentinel:local-report -->";

export type Account = { login: string; type?: string } | null;

export interface Review {
  user: Account;
  state: string;
  commit_id: string | null;
}

export interface PullRequest {
  /** Oldest first. */
  reviews(): Promise<Review[]>;
  /** The authors and committers of its commits. */
  contributors(base: string, head: string): Promise<Account[]>;
  writeComment(markdown: string): Promise<void>;
}

export function pullRequest(repository: string, number: number, token: string): PullRequest {
  const call = <Body>(path: string, method: string = "GET", body?: object): Promise<Body> =>
    requestJson(`${variable("GITHUB_API_URL")}/repos/${repository}${path}`, {
      service: "GitHub",
      // A comment that is posted again after a lost reply would stand twice.
      retryMs: method === "POST" ? 0 : RETRY_MS,
      method,
      headers: { ...jsonHeaders(token), accept: "application/vnd.github+json" },
      body: body && JSON.stringify(body),
    });

  async function list<Item>(path: string, field?: string): Promise<Item[]> {
    const all: Item[] = [];
    for (let page = 1; ; page++) {
      const body = await call<Item[] & Record<string, Item[]>>(`${path}?per_page=${PAGE_SIZE}&page=${page}`);
      const items = field ? (body[field] ?? []) : body;
      all.push(...items);
      if (items.length < PAGE_SIZE) return all;
    }
  }

  return {
    reviews: () => list(`/pulls/${number}/reviews`),
    async contributors(base, head) {
      const commits = await list<{ author: Account; committer: Account }>(`/compare/${base}...${head}`, "commits");
      return commits.flatMap(({ author, committer }) => [author, committer]);
    },
    async writeComment(markdown) {
      const comments = await list<{ id: number; body?: string; user: Account }>(`/issues/${number}/comments`);
      const own = comments.find(({ user, body }) => user?.type === "Bot" && body?.startsWith(MARKER));
      const body = { body: `${MARKER}\n${markdown}` };
      await (own
        ? call(`/issues/comments/${own.id}`, "PATCH", body)
        : call(`/issues/${number}/comments`, "POST", body));
    },
  };
}
