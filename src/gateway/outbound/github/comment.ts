import { renderMarkdown } from "../../../reporters/markdown.ts";
import { headline, type RunView } from "../messages.ts";
import type { RepositoryClient } from "./client.ts";

const COMMENT_LIMIT = 65_536;
const MARKER = "<!-- sentinel:report -->\n";

interface Comment {
  id: number;
  body?: string;
  user: { login: string } | null;
}

/** Anyone can paste the marker, so the comment must also be ours. */
async function ownComment(repo: RepositoryClient, list: string, login: string): Promise<Comment | undefined> {
  for await (const page of repo.pages<Comment[]>(list)) {
    const own = page.find(({ user, body }) => user?.login === login && body?.startsWith(MARKER.trim()));
    if (own) return own;
  }
  return undefined;
}

/** Looks before it writes, so that a retry after a lost reply adds no second comment. */
export async function writeComment(
  repo: RepositoryClient,
  login: string,
  view: RunView,
  runUrl?: string,
): Promise<string> {
  const note = view.note ?? (view.standing === "expired" ? headline(view) : undefined);
  const body = MARKER + renderMarkdown(view.document, { limit: COMMENT_LIMIT - MARKER.length, url: runUrl, note });
  const list = `/issues/${Number(view.document.event.change.pr_id)}/comments`;
  const existing = await ownComment(repo, list, login);
  if (existing) await repo.call("PATCH", `/issues/comments/${existing.id}`, { body });
  else await repo.call("POST", list, { body });
  return `${existing ? "Updated" : "Posted"} the pull request's comment.`;
}
