import { describe, expect, it } from "vitest";
import { createOutbound } from "../../../../src/gateway/outbound/index.ts";
import { finding } from "../../../support/evidence.ts";
import { fakeGitHub, SLUG } from "../../../support/fake-github.ts";
import { type Answer, loopback } from "../../../support/loopback.ts";
import { message, viewOf } from "./delivery.ts";

const secondsUntil = (at: Date, from: number) => (at.getTime() - from) / 1000;

describe("the commit status", () => {
  it.each([
    ["running", "pending"],
    ["cleared", "success"],
    ["held", "failure"],
    ["waiting", "pending"],
    ["rejected", "failure"],
    ["expired", "failure"],
    ["ended", "error"],
  ] as const)("of a run that is %s is %s", async (standing, state) => {
    const github = await fakeGitHub();
    await message(github.env, "status").send(viewOf(github.cloneUrl, { standing, note: "🙂 long ".repeat(99) }));
    expect(github.statuses).toMatchObject([
      { sha: "a".repeat(40), state, context: "sentinel/gate", target_url: "https://gate.example/runs/run-1" },
    ]);
    expect(github.statuses[0].description).not.toContain("🙂");
  });

  it("of a promotion cannot stand in for a pull request's", async () => {
    const github = await fakeGitHub();
    await message(github.env, "status").send(viewOf(github.cloneUrl, { deploys: true }));
    expect(github.statuses[0].context).toBe("sentinel/promote/test");
  });
});

describe("the comment", () => {
  it.each(["token", "App"])("written as a %s is found on a later page and updated in place", async (as) => {
    const github = await fakeGitHub();
    const env = as === "App" ? github.appEnv() : github.env;
    const copied = { issue: 12, body: "<!-- sentinel:report -->\ncopied", user: { login: "author-1", type: "User" } };
    github.comments.push(...Array.from({ length: 130 }, (_, index) => ({ id: index + 1, ...copied })));
    await message(env, "comment").send(viewOf(github.cloneUrl, { standing: "waiting" }, finding("critical")));
    await message(env, "comment").send(
      viewOf(github.cloneUrl, { note: "Approved by approver-1" }, finding("critical")),
    );
    expect(github.comments.filter(({ body }) => body !== copied.body)).toMatchObject([
      { id: 131, body: expect.stringContaining("Approved by approver-1") },
    ]);
  });

  it("is cut to GitHub's limit, and not doubled when a reply is lost", async () => {
    const github = await fakeGitHub();
    github.failNext(/^POST .*comments/, "hang up", { afterActing: true });
    const [row, view] = [message(github.env, "comment"), viewOf(github.cloneUrl, {}, finding("low", 2000))];
    expect([(await row.send(view)).outcome, (await row.send(view)).outcome]).toEqual(["retry", "delivered"]);
    expect(github.comments).toMatchObject([{ body: expect.stringContaining("Left out to fit") }]);
  });
});

describe("a refusal", () => {
  const inAnHour = () => `${Math.floor(Date.now() / 1000) + 3600}`;
  it.each([
    ["the primary limit", 403, () => ({ "x-ratelimit-remaining": "0", "x-ratelimit-reset": inAnHour() }), "", 3600],
    ["a secondary limit", 429, () => ({ "retry-after": "300", "x-ratelimit-reset": inAnHour() }), "", 300],
    ["a limit with no time", 403, () => ({}), "You have exceeded a secondary rate limit", 60],
  ])("for %s is waited out, by every message", async (_, status, headers, text, seconds) => {
    const github = await fakeGitHub();
    const start = Date.now();
    github.failNext(/statuses/, { status, headers: headers(), body: { message: text } });
    const [row, view] = [message(github.env, "status"), viewOf(github.cloneUrl)];
    for (const { outcome, at } of [await row.send(view), await row.send(view)]) {
      expect(outcome).toBe("retry");
      expect(secondsUntil(at, start)).toBeGreaterThan(seconds - 1);
      // The backoff comes on top: two seconds after a second attempt.
      expect(secondsUntil(at, Date.now())).toBeLessThanOrEqual(seconds + 2);
    }
    expect(github.requests).toHaveLength(1);
  });

  it("for a missing permission is final, and says why", async () => {
    const github = Object.assign(await fakeGitHub(), { readOnly: true });
    expect(await message(github.env, "status").send(viewOf(github.cloneUrl))).toEqual({
      outcome: "failed",
      detail: "GitHub answered 403: Resource not accessible by integration",
    });
  });

  it("for an outage is retried with longer pauses, and then given up", async () => {
    const github = await fakeGitHub();
    github.close();
    const [row, view] = [message(github.env, "status"), viewOf(github.cloneUrl)];
    row.attempt = 18;
    const start = Date.now();
    expect(secondsUntil((await row.send(view)).at, start)).toBeGreaterThan(500);
    expect(await row.send(view)).toMatchObject({ outcome: "failed", detail: expect.stringContaining("20 attempts") });
  });
});

describe("a GitHub App", () => {
  it("reuses a token for one repository, replaces a revoked one, and clones with a read-only one", async () => {
    const github = await fakeGitHub();
    const facts = createOutbound(github.appEnv()).github!;
    await facts.defaultBranch(SLUG);
    await facts.defaultBranch(SLUG);
    expect(github.installationTokens).toMatchObject([{ repositories: ["shop"] }]);
    github.revoke(github.installationTokens[0].token);
    expect(await facts.defaultBranch(SLUG)).toBe("main");
    const token = await facts.cloneToken(SLUG);
    expect(github.installationTokens[2]).toMatchObject({ token, permissions: { contents: "read" } });
  });

  it("follows an App that was installed anew, and gives up on one that was removed", async () => {
    const github = await fakeGitHub();
    const facts = createOutbound(github.appEnv()).github!;
    await facts.defaultBranch(SLUG);
    github.revoke(github.installationTokens[0].token);
    github.installation = 8;
    expect(await facts.defaultBranch(SLUG)).toBe("main");
    github.revoke(github.installationTokens[1].token);
    github.installation = undefined;
    await expect(facts.defaultBranch(SLUG)).rejects.toMatchObject({ status: 404, retryAt: undefined });
  });
});

describe("what GitHub reports", () => {
  it("of a pull request names its author and everyone in its commits, past the 250th", async () => {
    const github = await fakeGitHub();
    const [base, head] = [{ ref: "main", sha: "b".repeat(40) }, { sha: "a".repeat(40) }];
    github.pulls[12] = { state: "open", user: { login: "Opener" }, base, head };
    github.commits.push(...Array(300).fill({ author: null, committer: {} }), {
      author: null,
      committer: { login: "Last" },
    });
    expect(await createOutbound(github.env).github!.pullRequest(SLUG, 12)).toEqual({
      open: true,
      baseBranch: "main",
      baseSha: base.sha,
      headSha: head.sha,
      people: ["opener", "author-1", "last"],
    });
  });

  it.each<[string, (url: string) => Answer, string]>([
    ["is refused with a 409", () => ({ status: 409, body: { message: "Conflict" } }), "answered 409"],
    ["is empty", () => ({ headers: { "content-type": "application/json" }, body: "" }), "not JSON"],
    ["is a proxy's page", () => ({ headers: { "content-type": "text/html" }, body: "<p>Sign in" }), "not JSON"],
    [
      "goes on elsewhere",
      (url) => ({ headers: { link: `<${url}/more>; rel="next"` }, body: { commits: [] } }),
      "not under",
    ],
  ])("is an error, never a short list, when a page %s", async (_, answer, said) => {
    const [github, other] = [await fakeGitHub(), await loopback(() => ({ body: { commits: [] } }))];
    github.failNext(/compare/, answer(other.url));
    const people = createOutbound(github.env).github!.commitPeople(SLUG, "b".repeat(40), "a".repeat(40));
    await expect(people).rejects.toThrow(said);
    expect(other.requests).toEqual([]);
  });

  it("of a rollback names the head's author", async () => {
    const github = Object.assign(await fakeGitHub(), { commits: [] });
    const people = await createOutbound(github.env).github!.commitPeople(SLUG, "b".repeat(40), "a".repeat(40));
    expect(people).toEqual(["head-author"]);
  });

  it.each([
    ["https://git.example/acme/shop.git", SLUG],
    ["https://GIT.example/acme/shop/", SLUG],
    ["git@git.example:acme/shop.git", SLUG],
    ["ssh://git@git.example:2222/acme/shop.js", "acme/shop.js"],
    ["https://git.example.other.example/acme/shop", undefined],
    ["https://git.example:8443/acme/shop", undefined],
    ["https://git.example/group/acme/shop", undefined],
    ["/srv/acme/shop", undefined],
  ])("is asked for %s as %s", async (url, slug) => {
    const { env } = await fakeGitHub();
    expect(createOutbound({ ...env, GW_GITHUB_URL: "https://git.example" }).github!.slugOf(url)).toBe(slug);
  });
});
