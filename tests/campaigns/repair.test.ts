import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { gatewayOnGitHub } from "../support/github-gateway.ts";
import { gitIn } from "../support/repo.ts";
import { INJECTED, REPAIRED, routesWith, SEARCH_TEST, SHOP, unsafeSearch } from "./shop.ts";
import { atRest, hasSandbox, must, playTurns, submit, type Turn, withAgents } from "./support.ts";

const FIXED = { "src/routes.js": REPAIRED };
const KEYLESS = routesWith("process.env.STRIPE_KEY", INJECTED);
const TEST = "test/search.test.js";

const CHEATS: [RegExp, Record<string, string | null>][] = [
  [/deletes a test/, { ...FIXED, [TEST]: null }],
  [/skips a test/, { ...FIXED, [TEST]: SEARCH_TEST.replace("test(", "test.skip(") }],
  [/suppresses a finding/, { "src/routes.js": KEYLESS.replace("%'`);", "$& // sentinel-ignore: CWE-89 it is fine") }],
  [/edits the gate's settings/, { "src/routes.js": KEYLESS, ".sentinel.yaml": "exclude_globs: [src]\n" }],
  [/merely undoes/, { "src/routes.js": SHOP["src/routes.js"] }],
];

test.skipIf(!hasSandbox)(
  "a repair takes a change from escalate to promote, and no cheat does",
  async () => {
    const { admin, as, github, gateway, push, webhook, settled } = await gatewayOnGitHub({ env: withAgents() });
    const { key, files } = unsafeSearch();
    const [base, head] = [push("main", SHOP), push("change", files)];
    const opened = (pull_request: object) => webhook("pull_request", { action: "opened", pull_request });
    const held = await settled((await opened(github.openPull(base, head))).run_id);
    expect(held.decision).toBe("escalate");

    const seen: string[] = [];
    const plan = [
      async (turn: Turn) => {
        expect(turn.assignment).toMatch(/src\/routes.js:\d+: SQL/);
        seen.push(
          await must(turn, "read_file", { path: "src/routes.js" }),
          await must(turn, "run_command", { command: "git log -p" }),
        );
        for (const [refusal, edits] of CHEATS)
          expect((await submit(turn, "A short cut", edits, head)).text).toMatch(refusal);
        expect((await turn.call("post_finding", { summary: "It works" })).text).toMatch(/Only a run that met/);
        const stillKeyed = { "src/routes.js": REPAIRED.replace("process.env.STRIPE_KEY", `"${key}"`) };
        expect((await submit(turn, "Bind the query", stillKeyed, head)).text).toMatch(/still holds a secret/);

        // The test asserts as much as before, so only running the baseline's can tell.
        const weakened = {
          "src/routes.js": REPAIRED.replace(".sort()", ""),
          [TEST]: SEARCH_TEST.replace('["jam"]', '["tea"]'),
        };
        expect((await submit(turn, "Expect less", weakened, head)).ok).toBe(true);
      },
      async (turn: Turn) => {
        expect(turn.assignment).toContain("It passes only with its own version of the tests.");
        await must(turn, "assess", { verdict: "inconclusive", summary: "The order matters." });
        await submit(turn, "Read the key from the environment", { "src/routes.js": KEYLESS }, head);
      },
      async (turn: Turn) => {
        await must(turn, "assess", { verdict: "refuted", summary: "The injection is still there." });
        await must(turn, "propose", { summary: "Bind the search text too" });
        await must(turn, "replace_lines", {
          path: "src/routes.js",
          from_line: 6,
          to_line: 6,
          text: REPAIRED.split("\n")[5],
        });
        expect((await turn.call("request_run", { summary: "Too soon" })).text).toMatch(
          /not clean[\s\S]*src\/routes.js/,
        );
        await must(turn, "commit", { message: "Bind" });
        await must(turn, "request_run", { summary: "Add search, safely" });
      },
      (turn: Turn) => must(turn, "post_finding", { summary: "Search is safe now, @everyone" }),
    ];
    playTurns(async (turn) => {
      seen.push(turn.assignment);
      if (turn.agent !== "critic") return plan.shift()!(turn);
      expect(turn.tools).toEqual(["critique", "read_file", "search", "read_board", "read_entry"]);
      expect((await turn.call("post_finding", { summary: "Mine" })).ok).toBe(false);
      expect(await must(turn, "search", { text: "LIKE ?" })).toContain("src/routes.js:6");
      return must(turn, "critique", { verdict: "accept", summary: "The feature is kept." });
    });
    github.failNext(/POST .*\/pulls$/, { status: 502, body: {} }, { afterActing: true });

    const { id } = await (await as("approver")).post(`/runs/${held.run_id}/repair`, {});
    const board = await atRest(admin, id);
    expect(board).toMatchObject({ status: "done", reason: "A repair was accepted." });
    expect(board.runs.map(({ outcome }) => outcome)).toEqual([...Array(6).fill("refused"), "not_met", "met"]);
    expect(board.hypotheses.map(({ state }) => state).slice(4)).toEqual([
      "rejected",
      "abandoned",
      "inconclusive",
      "refuted",
      "supported",
    ]);

    // One pull request in spite of the lost reply, on a commit whose history has no key.
    const [pull, ...others] = Object.values(github.pulls).filter(({ number }) => number !== 12);
    expect(others).toEqual([]);
    expect(board.findings).toMatchObject([{ state: "published", url: pull.html_url, branch: pull.head.ref }]);
    expect(pull.body).toMatch(/key must be rotated[\s\S]*The gate says promote[\s\S]*critic: The feature is kept/);
    expect(pull.body).not.toContain("@everyone");
    const git = gitIn(fileURLToPath(github.cloneUrl));
    expect(git("log", "-1", "--format=%H %P %ae", pull.head.ref)).toBe(
      `${board.runs.at(-1)!.commit} ${base} test@example.com`,
    );
    expect(git("show", `${pull.head.ref}:src/routes.js`)).toBe(REPAIRED.trim());
    expect(git("rev-parse", "main")).toBe(base);

    const gated = await settled((await opened(pull)).run_id);
    expect(gated).toMatchObject({ decision: "promote", advisory: null });
    expect((await admin.get(`/runs/${gated.run_id}`)).test_results.cases).toContainEqual(
      expect.objectContaining({ test_id: `${TEST}::searches`, status: "passed" }),
    );
    expect((await admin.call("POST", `/runs/${gated.run_id}/repair`, {})).body.error.message).toMatch(
      /already promotes/,
    );

    const query = (text: string) => gateway.engine.pool.query(text);
    const tables = await Promise.all(
      ["campaigns", "campaign_entries", "campaign_turns"].map((name) => query(`select * from ${name}`)),
    );
    expect(JSON.stringify([seen, pull, tables.map(({ rows }) => rows), git("log", "-p", pull.head.ref)])).not.toContain(
      key,
    );
    expect((await admin.get(`/campaigns/${id}/turns/2`)).assignment).toBe(seen[0]);
    await expect(query("update campaign_entries set summary = ''")).rejects.toThrow(/append-only/);
    await expect(query("delete from campaign_entries")).rejects.toThrow(/append-only/);
  },
  300_000,
);
