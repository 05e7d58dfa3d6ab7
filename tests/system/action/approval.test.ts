import { describe, expect, it, vi } from "vitest";
import { releaseByReview } from "../../../action/local/approval.ts";
import { pullRequest } from "../../../action/local/pull-request.ts";
import { decidedRun } from "../../support/decided.ts";
import { type Fact, failure, finding } from "../../support/evidence.ts";
import { fakeGitHub, SLUG } from "../../support/fake-github.ts";

const [BASE, HEAD] = ["b".repeat(40), "a".repeat(40)];
const review = (login: string, state = "APPROVED", commit_id = HEAD) => ({ user: { login }, state, commit_id });
const quorumOfTwo: Fact = ({ inputs: { policy } }) =>
  Object.assign(policy.transitions[policy.first_rung]!, { quorum: 2 });

describe("reviews of an escalated pull request", () => {
  it.each<[string, object[], boolean, Fact[]?]>([
    ["an approval", [review("approver-1")], true],
    [
      "an approval after a hundred comments",
      [...Array(100).fill(review("x", "COMMENTED")), review("approver-1")],
      true,
    ],
    ["an approval, then a comment", [review("approver-1"), review("approver-1", "COMMENTED")], true],
    ["an approval of an earlier commit", [review("approver-1", "APPROVED", BASE)], false],
    ["an approval by someone not listed", [review("stranger")], false],
    ["an approval by the opener", [review("opener")], false],
    ["an approval by a commit's author", [review("author-1")], false],
    ["a dismissed approval", [review("approver-1", "DISMISSED")], false],
    ["an approval and a request for changes", [review("approver-1"), review("approver-2", "CHANGES_REQUESTED")], false],
    ["an approval while a test fails", [review("approver-1")], false, [failure("tests/a.py::test_a")]],
    ["one approver twice, of two needed", [review("approver-1"), review("approver-1")], false, [quorumOfTwo]],
    ["two approvers, of two needed", [review("approver-1"), review("approver-2")], true, [quorumOfTwo]],
  ])("%s", async (_, reviews, cleared, facts = []) => {
    const github = Object.assign(await fakeGitHub(), { reviews });
    vi.stubEnv("GITHUB_API_URL", github.url);
    const ends = { base: { ref: "main", sha: BASE }, head: { ref: "change", sha: HEAD } };
    const release = await releaseByReview(
      decidedRun(finding("critical"), ...facts),
      { number: 12, title: "", user: { login: "Opener" }, ...ends },
      pullRequest(SLUG, 12, github.workflowToken()),
      ["approver-1", "approver-2", "opener", "author-1"],
    );
    expect(release.cleared).toBe(cleared);
  });
});
