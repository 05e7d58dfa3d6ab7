import { describe, expect, test } from "vitest";
import { tasksOf } from "../../../../src/addons/campaigns/agenda.ts";
import { applyEntry, emptyBoard } from "../../../../src/addons/campaigns/board.ts";
import { admit } from "../../../../src/addons/campaigns/rules.ts";
import { compareSamples, isRealGain, SIGNIFICANCE } from "../../../../src/addons/campaigns/runs/statistics.ts";
import type { Charter } from "../../../../src/contracts/campaigns/charter.ts";
import { charterFor } from "../../../support/campaigns/charter.ts";

const [ONE, TWO, PERSON] = ["implementer-1", "implementer-2", "user:lead"];

function campaign(fields?: Partial<Charter>) {
  const charter = charterFor(fields);
  const self = {
    board: emptyBoard(charter),
    tasks: () => tasksOf(self.board).map((task) => ("agent" in task ? task.agent : task.kind)),
    write(author: string, kind: string, body: object = {}, links: Record<string, number> = {}) {
      const seq = self.board.entries + 1;
      const related = Object.entries(links).map(([relation, to]) => ({ relation, seq: to }));
      const entry: any = { seq, kind, author, summary: kind, body, links: related, turn: null, at: "" };
      admit(self.board, entry);
      self.board = applyEntry(self.board, entry);
      return seq;
    },
    turn<Result>(agent: string, act: () => Result, end: object = {}) {
      self.write("system", "turn_start", { agent });
      const result = act();
      self.write("system", "turn_end", { agent, ending: "finished", tokens: 0, seconds: 0, draft: null, ...end });
      return result;
    },
    request: (agent: string, flags: string[] = []) =>
      self.write(agent, "run_request", { commit: "c", flags }, { tests: self.write(agent, "proposal") }),
    report: (run: number, outcome: string) =>
      self.write("system", "result", { outcome, flags: [], seconds: 1 }, { reports: run }),
    finding(agent: string, flags: string[] = []) {
      const run = self.turn(agent, () => self.request(agent, flags));
      self.report(run, "met");
      return self.turn(agent, () => self.write(agent, "finding", {}, { cites: run }));
    },
    critique: (finding: number, verdict: string) =>
      self.turn("critic", () => self.write("critic", "critique", { verdict }, { reviews: finding })),
  };
  self.write(PERSON, "opening", { charter });
  return self;
}

describe("the ledger's rules", () => {
  test.each([
    [ONE, "result"],
    [ONE, "critique"],
    [ONE, "steering"],
    ["critic", "finding"],
    ["critic", "result"],
    [PERSON, "result"],
    ["system", "finding"],
  ])("%s may not write a %s", (author, kind) => {
    expect(() => campaign().write(author, kind)).toThrow(/may not write/);
  });

  test("the charter, the cap and a result are final, and an agent judges only its own runs", () => {
    const it = campaign({ implementers: 2, budget: { submissions: 1, tokens: 9, minutes: 9 } });
    expect(() => it.write(PERSON, "opening", {})).toThrow(/fixed/);
    const run = it.request(ONE);
    expect(() => it.request(TWO)).toThrow(/no submissions left/);
    it.report(run, "met");
    expect(() => it.report(run, "not_met")).toThrow(/has ended/);
    expect(() => it.write(TWO, "finding", {}, { cites: run })).toThrow(/no such run/);
  });

  test.each(["unexecuted", "incomplete", "unknown"])("a run that is %s neither refutes nor supports", (outcome) => {
    const it = campaign();
    const run = it.request(ONE);
    it.report(run, outcome);
    expect(() => it.write(ONE, "assessment", { verdict: "refuted" }, { judges: run })).toThrow(/no evidence/);
    expect(() => it.write(ONE, "finding", {}, { cites: run })).toThrow(/Only a run that met/);
  });
});

describe("the board", () => {
  test("wakes only the agent that an entry concerns", () => {
    const it = campaign({ implementers: 2 });
    expect(it.tasks()).toEqual([ONE, TWO]);
    const [first] = [ONE, TWO].map((agent) => it.turn(agent, () => it.request(agent)));
    expect(it.tasks()).toEqual(["run", "run"]);
    it.report(first!, "met");
    expect(it.tasks()).toEqual([ONE, "run"]);
    const finding = it.turn(ONE, () => it.write(ONE, "finding", {}, { cites: first! }));
    expect(it.tasks()).toEqual(["critic", "run"]);
    it.critique(finding, "block");
    expect(it.tasks()).toEqual([ONE, "run"]);
  });

  test("a critic cannot accept what was flagged for a person", () => {
    const it = campaign();
    const finding = it.finding(ONE, ["It edits a test."]);
    it.critique(finding, "accept");
    expect(it.board).toMatchObject({
      status: "blocked",
      findings: [{ state: "needs_person" }],
      hypotheses: [{ state: "testing" }],
    });
    it.write(PERSON, "steering", { action: "accept" }, { reviews: finding });
    expect([it.tasks(), it.board.hypotheses[0]!.state]).toEqual([["publish"], "supported"]);
    it.write("system", "publication", { branch: null, url: null }, { publishes: finding });
    expect(it.board.reason).toMatch(/could not be published/);
  });

  test("a combination is tried once", () => {
    const it = campaign({ implementers: 2 });
    const findings = [ONE, TWO].map((agent) => it.finding(agent));
    for (const finding of findings) it.critique(finding, "accept");
    expect(tasksOf(it.board)).toContainEqual({ kind: "integrate", findings });
    it.board.hypotheses.push({ seq: 99, agent: "integrator", summary: "", state: "unexecuted", combines: findings });
    expect(it.tasks()).toEqual(["publish", "publish"]);
  });

  test.each([
    [{ tokens: 999 }, "active"],
    [{ tokens: 1000 }, "done"],
    [{ seconds: 598 }, "active"],
    [{ seconds: 599 }, "done"],
  ])("after spending %o it is %s", (spent, status) => {
    const it = campaign();
    const run = it.turn(ONE, () => it.request(ONE), spent);
    it.report(run, "not_met");
    expect([it.board.status, it.board.hypotheses[0]!.state]).toEqual([
      status,
      status === "done" ? "abandoned" : "testing",
    ]);
  });

  test("a lost turn is played again, unless its work was handed in or it is always lost", () => {
    const it = campaign();
    const lose = (act: () => unknown = () => {}) => it.turn(ONE, act, { ending: "interrupted" });
    lose(() => it.write(ONE, "proposal"));
    expect(it.tasks()).toEqual([ONE]);
    const run = lose(() => it.request(ONE)) as number;
    expect(it.tasks()).toEqual(["run"]);
    it.report(run, "not_met");
    for (let times = 0; times < 3; times++) lose();
    expect(it.board).toMatchObject({ status: "blocked", reason: "implementer-1 lost 3 turns in a row." });
  });
});

describe("telling a gain from noise", () => {
  test.each([
    ["min", [10, 11, 12, 13], [6, 7, 8, 9], 1 / 70, true],
    ["max", [10, 11, 12, 13], [6, 7, 8, 9], 1, false],
    ["min", [10, 11, 12, 13], [6, 7, 8, 10.5], 2 / 70, false],
    ["max", [5, 5, 5, 5], [5, 5, 5, 5], 1, false],
    ["max", [0, 0, 0, 0], [1, 1, 1, 1], 1 / 70, true],
    ["max", [-4, -4, -4, -4], [-2, -2, -2, -2], 1 / 70, true],
  ] as const)("to %s, from %j to %j", (goal, baseline, candidate, chance, real) => {
    const measurement = compareSamples(goal, [...baseline], [...candidate]);
    expect([measurement.p_value, isRealGain(measurement, 0)]).toEqual([chance, real]);
    expect(isRealGain(measurement, 2)).toBe(false);
  });

  test("of every order that pure noise can fall in, no more than the stated share is a gain", () => {
    const values = [...Array(10).keys()];
    const splits = [...Array(1024).keys()]
      .map((bits) => [0, 1].map((side) => values.filter((value) => ((bits >> value) & 1) === side)))
      .filter(([baseline]) => baseline!.length === 5);
    const gains = splits.filter(([baseline, candidate]) => isRealGain(compareSamples("min", baseline!, candidate!), 0));
    expect(gains).toHaveLength(4);
    expect(gains.length / splits.length).toBeLessThan(SIGNIFICANCE);
  });
});
