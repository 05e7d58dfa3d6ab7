import type { GitHubPayload } from "../../src/contracts/change/github-event.ts";
import { counted } from "../../src/contracts/common/wording.ts";
import type { RunDocument } from "../../src/contracts/decision/run-document.ts";
import type { Account, PullRequest, Review } from "./pull-request.ts";

export interface Release {
  cleared: boolean;
  note?: string;
}

const loginOf = (account?: Account): string => account?.login?.toLowerCase() ?? "";
const named = (logins: string[]): string => logins.map((login) => `\`${login}\``).join(", ");

/** A review that only comments leaves its writer's last verdict standing. */
function standingReviews(reviews: Review[], approvers: string[]): [string, Review][] {
  const verdicts = reviews.filter(({ state }) => state !== "COMMENTED" && state !== "PENDING");
  const latest = new Map(verdicts.map((review) => [loginOf(review.user), review]));
  return [...latest].filter(([login]) => approvers.includes(login));
}

/** Whether the listed approvers' reviews release a run that did not promote, by the gateway's rules. */
export async function releaseByReview(
  { decision, inputs }: RunDocument,
  pull: NonNullable<GitHubPayload["pull_request"]>,
  github: PullRequest,
  approvers: string[],
): Promise<Release> {
  const holding = (decision?.guards ?? []).filter(({ at_least }) => at_least === "hold").map(({ id }) => id);
  if (holding.length > 0) return { cleared: false, note: `No review can release ${named(holding)}.` };

  const reviews = standingReviews(await github.reviews(), approvers);
  const against = reviews.filter(([, { state }]) => state === "CHANGES_REQUESTED").map(([login]) => login);
  if (against.length > 0) return { cleared: false, note: `Changes requested by ${named(against)}.` };

  const own = [pull.user, ...(await github.contributors(pull.base.sha, pull.head.sha))].map(loginOf);
  const approving = reviews
    .filter(
      ([login, { state, commit_id }]) => state === "APPROVED" && commit_id === pull.head.sha && !own.includes(login),
    )
    .map(([login]) => login);
  const missing = (inputs?.policy.transitions[inputs.policy.first_rung]?.quorum ?? 1) - approving.length;
  if (missing <= 0) return { cleared: true, note: `Approved by ${named(approving)}.` };
  return { cleared: false, note: `It needs ${counted(missing, "more approving review")} of this commit.` };
}
