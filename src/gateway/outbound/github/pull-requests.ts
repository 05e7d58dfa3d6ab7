import type { GitHubClient } from "./client.ts";

interface NewPullRequest {
  /** A branch of the same repository. */
  head: string;
  base: string;
  title: string;
  body: string;
}

export interface GitHubProposals extends Pick<GitHubClient, "pushToken"> {
  /** Returns its address. It looks before it writes, so that a retry after a lost reply opens no second one. */
  openPullRequest(slug: string, pull: NewPullRequest): Promise<string>;
}

type PullRequest = { html_url: string };

export function githubProposals(client: GitHubClient): GitHubProposals {
  return {
    pushToken: client.pushToken,
    async openPullRequest(slug, pull) {
      const repo = client.repository(slug);
      // GitHub ignores a `head` that does not name its owner.
      const query = new URLSearchParams({ head: `${slug.split("/")[0]}:${pull.head}`, state: "all" });
      const [existing] = await repo.call<PullRequest[]>("GET", `/pulls?${query}`);
      return (existing ?? (await repo.call<PullRequest>("POST", "/pulls", pull))).html_url;
    },
  };
}
