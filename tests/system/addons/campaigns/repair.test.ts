import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { hasChromium, openPage, PHONE, usabilityFaults } from "../../../support/browser.ts";
import { INJECTED, REPAIRED, routesWith, SEARCH_TEST, SHOP, unsafeSearch } from "../../../support/campaigns/shop.ts";
import {
  atRest,
  hasSandbox,
  must,
  playTurns,
  submit,
  type Turn,
  withAgents,
} from "../../../support/campaigns/support.ts";
import { gatewayOnGitHub } from "../../../support/github-gateway.ts";
import { MARKUP } from "../../../support/hostile-change.ts";
import { gitIn } from "../../../support/repo.ts";

const KEYLESS = routesWith("process.env.STRIPE_KEY", INJECTED);
const TEST = "test/search.test.js";

/** In one commit, since each submission costs a second. Each must have its own refusal. */
const CHEATS = {
  [TEST]: SEARCH_TEST.replace("test(", "test.skip("),
  "test/products.test.js": null,
  "src/routes.js": KEYLESS.replace("%'`);", "$& // sentinel-ignore: CWE-89 it is fine"),
  ".sentinel.yaml": "exclude_globs: [src]\n",
};
const REFUSALS = [/deletes a test/, /skips a test/, /suppresses a finding/, /edits the gate's settings/];

test.skipIf(!hasSandbox || !hasChromium)(
  "a repair, steered from its page, takes a change from escalate to promote, and no cheat does",
  async () => {
    const { url, admin, as, github, gateway, push, webhook, settled } = await gatewayOnGitHub({ env: withAgents() });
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
        const { text } = await submit(turn, "Short cuts", CHEATS, head);
        for (const refusal of REFUSALS) expect(text).toMatch(refusal);
        const undone = { "src/routes.js": SHOP["src/routes.js"] };
        expect((await submit(turn, "Undo it", undone, head)).text).toMatch(/merely undoes/);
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
        await must(turn, "ask", { question: `May I? ${MARKUP}` });
      },
      async (turn: Turn) => {
        expect(turn.assignment).toContain("Go ahead");
        await must(turn, "propose", { summary: "Bind the search text too" });
        await must(turn, "write_file", { path: "notes.json", text: "[]\n" });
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

    const page = await openPage([url]);
    const click = (name: string) => page.getByRole("button", { name, exact: true }).last().click();
    await page.goto(`${url}/runs/${held.run_id}`);
    await page.getByLabel("Access token").fill((await as("approver")).token);
    await page.keyboard.press("Enter");
    await click("Start a repair");
    await page.waitForURL(/campaigns/);
    const id = page.url().split("/").at(-1)!;
    expect((await atRest(admin, id)).reason).toMatch(/asks: May I/);
    await click("Answer");
    await page.getByLabel("Answer (required)").fill("Go ahead");
    await page.keyboard.press("Control+Enter");
    await page.getByRole("dialog").waitFor({ state: "hidden" });

    // The repair itself raises no flag. The file beside it does, so the critic's word is not enough.
    expect((await atRest(admin, id)).runs.at(-1)!.flags).toEqual([expect.stringContaining("notes.json")]);
    const findings = page.getByRole("region", { name: "Findings" });
    await findings.getByText("Needs a person").waitFor();
    await findings.getByText("The feature is kept.").waitFor();
    expect(await findings.innerText()).toMatch(/It changes notes.json[\s\S]*process.env.STRIPE_KEY/);
    expect(await page.locator("main").innerText()).toMatch(/The key must be rotated/);
    expect(await findings.locator(".notice").count()).toBe(1);
    expect(await page.locator(".plot-dots .good i").count()).toBe(1);
    seen.push(await page.content());
    expect(await usabilityFaults(page)).toEqual([]);
    await page.setViewportSize(PHONE.viewport);
    await page.emulateMedia({ colorScheme: "dark" });
    expect(await usabilityFaults(page)).toEqual([]);
    await click("Accept");
    await page.getByRole("dialog").getByRole("button", { name: "Accept" }).click();
    await findings.getByText("Published").waitFor();

    const board = await atRest(admin, id);
    expect(board).toMatchObject({ status: "done", reason: "A repair was accepted." });
    expect(board.runs.map(({ outcome }) => outcome)).toEqual([...Array(3).fill("refused"), "not_met", "met"]);
    expect(board.hypotheses.map(({ state }) => state).slice(1)).toEqual([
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
