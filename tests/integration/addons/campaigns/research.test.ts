import { describe, expect, test } from "vitest";
import {
  ACCURACY,
  atRest,
  hasSandbox,
  MORE_NEIGHBOURS,
  must,
  playTurns,
  SCALED,
  sorterOn,
  submit,
  type Turn,
  withAgents,
} from "../../../support/campaigns/support.ts";
import { sentinel } from "../../../support/cli.ts";
import { eventually, testGateway } from "../../../support/gateway.ts";

const sorterThat = (code: string) => ({ "src/sorter.js": `${code}\n${MORE_NEIGHBOURS["src/sorter.js"]}` });

describe.skipIf(!hasSandbox)("research in the sandbox", { timeout: 300_000 }, () => {
  test("two implementers improve the sample, and the integrator measures their findings together", async () => {
    const { admin, url } = await testGateway({ env: withAgents() });
    const { repo } = await sorterOn(admin);
    const ideas: Record<string, Record<string, string>> = { "implementer-1": MORE_NEIGHBOURS, "implementer-2": SCALED };
    const arrived = new Set<string>();
    playTurns(async (turn) => {
      if (turn.agent === "critic") return must(turn, "critique", { verdict: "accept", summary: "A fair gain." });
      if (turn.assignment.includes("(met,")) {
        expect(turn.assignment).toMatch(/Who tries what\n.*implementer-\d.*\n.*implementer-\d/);
        return must(turn, "post_finding", { summary: `The idea of ${turn.agent} works` });
      }
      await eventually(() => arrived.add(turn.agent).size === 2);
      return submit(turn, `The idea of ${turn.agent}`, ideas[turn.agent]!);
    });

    const aim = ["--command", ACCURACY.command, "--maximize", "accuracy", "--files", "bench", "--repeats", "4"];
    const args = [
      "campaign",
      "research",
      "Sorter",
      "Sort better",
      ...aim,
      "--implementers",
      "2",
      "--watch",
      "--url",
      url,
    ];
    const { code, stdout } = await sentinel(args, { env: { SENTINEL_TOKEN: admin.token } });
    expect(stdout).toContain("system, result: met. accuracy went from 0.6225 to 0.84: a gain of 34.94% (p = 0.014).");
    expect(stdout).toContain("DONE  Every agent has finished.");
    expect(code).toBe(0);
    const listed = await sentinel(["campaign", "list"], { env: { SENTINEL_TOKEN: admin.token, SENTINEL_URL: url } });
    expect(listed.stdout).toContain("Sort better");

    const { findings, runs } = await atRest(admin, stdout.split("\n")[0]!);
    expect(runs.map(({ measurement }) => measurement!.candidate[0]).sort()).toEqual([0.7175, 0.75, 0.84]);
    expect(findings.map(({ state }) => state)).toEqual(Array(3).fill("published"));
    expect(findings[2]!.agent).toBe("integrator");
    expect(repo.git("diff", "--name-only", "main", findings[2]!.branch!)).toBe("src/distance.js\nsrc/sorter.js");
    expect(repo.git("rev-parse", "main")).toBe(repo.baseSha);
  });

  test("runs that say nothing are no evidence, and people steer", async () => {
    const { admin } = await testGateway({ env: withAgents() });
    const { research } = await sorterOn(admin);
    const refuse = async (turn: Turn) =>
      expect((await turn.call("assess", { verdict: "refuted", summary: "Bad idea" })).text).toMatch(/no evidence/);
    const plan = [
      () => "Nothing comes to mind.",
      async (turn: Turn) => {
        expect(turn.assignment).toContain("Try more neighbours.");
        await must(turn, "write_file", { path: "notes.txt", text: "Unfinished\n" });
        await must(turn, "ask", { question: "How many?" });
      },
      async (turn: Turn) => {
        expect(turn.assignment).toContain("Eleven.");
        expect(await must(turn, "read_file", { path: "notes.txt" })).toContain("1|Unfinished");
        expect((await submit(turn, "Easier fruit", { "bench/fruit.js": "" })).text).toMatch(
          /one of the criterion's files/,
        );
        await submit(turn, "Crash", sorterThat('throw new Error("broken");'), "HEAD~");
      },
      (turn: Turn) => refuse(turn).then(() => submit(turn, "Leave early", sorterThat("process.exit(0);"))),
      async (turn: Turn) => {
        await refuse(turn);
        await submit(turn, "Hang", sorterThat("setInterval(() => {}, 1000);"));
        expect((await turn.call("request_run", { summary: "Again" })).text).toMatch(/is outstanding/);
      },
    ];
    playTurns((turn) => plan.shift()!(turn));
    const id = await research({ critic: "none" });
    const say = (action: string, text?: string) => admin.call("POST", `/campaigns/${id}/steering`, { action, text });

    expect((await atRest(admin, id)).reason).toBe(
      "implementer-1 wrote nothing in its turn. It said: Nothing comes to mind.",
    );
    expect((await say("answer", "Yes")).body.error.message).toBe("The campaign has no open question.");
    await say("steer", "Try more neighbours.");
    expect(await atRest(admin, id)).toMatchObject({ status: "blocked", reason: "implementer-1 asks: How many?" });
    await say("answer", "Eleven.");
    await eventually(async () => {
      const { status, board } = await admin.get(`/campaigns/${id}`);
      return status !== "active" || (board.runs.length === 4 && !board.agents[0].turn);
    });
    expect((await say("stop")).body.board).toMatchObject({ fault: null, runs: { 3: { outcome: null } } });
    await say("cancel");

    const { status, runs, hypotheses, ledger } = await atRest(admin, id);
    expect(status).toBe("stopped");
    expect(runs.map(({ outcome }) => outcome)).toEqual(["refused", "unexecuted", "incomplete", "cancelled"]);
    expect(hypotheses.map(({ state }) => state)).toEqual(["rejected", "unexecuted", "inconclusive", "unexecuted"]);
    expect(JSON.stringify(ledger)).toContain("Error: broken");
    expect((await say("steer", "Go on")).status).toBe(400);
    expect((await admin.get("/audit?action=campaign.stop")).total).toBe(1);

    for (const [fields, message] of [
      [{ criterion: { ...ACCURACY, files: ["bnech"] } }, /no file that matches ..bnech/],
      [{ criterion: { ...ACCURACY, files: [], command: "npm run bench" } }, /Name the files/],
      [{ criterion: { ...ACCURACY, repeats: 1 } }, /criterion.repeats must be >= 4/],
      [{ baseline: "--upload-pack" }, /no branch --upload-pack/],
      [{ implementer: "other" }, /no agent .*It has: scripted/],
      [{ repo: "other" }, /does not know other/],
    ] as const) {
      await expect(research(fields)).rejects.toThrow(message);
    }
  });
});
