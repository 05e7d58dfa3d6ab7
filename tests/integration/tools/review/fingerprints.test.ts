import { describe, expect, test } from "vitest";
import { review } from "../../../support/review/support.ts";

const app = (inputs: string[], comment = "") => ({
  "app.py": `import requests\nfrom flask import Flask, request\napp = Flask(__name__)\n\ndef fetch(url):\n    return requests.get(url)${comment}\n${inputs
    .map((input, at) => `\n@app.route("/${at}")\ndef view${at}():\n    fetch(request.${input})\n`)
    .join("")}`,
});
const [A, B] = ['args["a"]', 'form["b"]'];
/** What the first release gave the sink in `fetch`, whatever its flows. */
const OF_THE_SINK = "549eb08de4b40909";

async function outcome(base: string[], head: string[], fingerprints: string[], audit = false) {
  const suppress = fingerprints.map((fingerprint) => ({ fingerprint, reason: "accepted" }));
  const report = await review(app(base), app(head), { settings: { suppress }, audit });
  const findings = report.findings.filter(({ kind }) => kind === "security");
  return {
    reported: findings.map(({ flow }) => flow?.[0]?.note.split(" ")[0]),
    suppressed: report.suppressed.length,
    fingerprint: findings[0]?.fingerprint ?? "",
  };
}

describe.each([
  ["of a flow", async () => (await outcome([], [A], [])).fingerprint],
  ["of a sink alone", async () => OF_THE_SINK],
])("a suppression by the fingerprint %s", (_, fingerprintOf) => {
  test("hides its flow, in a change and in an audit", async () => {
    const accepted = [await fingerprintOf()];
    expect(await outcome([], [A], accepted)).toMatchObject({ reported: [], suppressed: 1 });
    expect(await outcome([], [A], accepted, true)).toMatchObject({ reported: [], suppressed: 1 });
  });

  test("hides no input that comes later, beside its own or in its place", async () => {
    const accepted = [await fingerprintOf()];
    expect(await outcome([A], [A, B], accepted)).toMatchObject({ reported: ["request.form.b"], suppressed: 0 });
    expect(await outcome([A], [A, A], accepted)).toMatchObject({ reported: ["request.args.a"], suppressed: 0 });
    expect(await outcome([A], [B], accepted)).toMatchObject({ reported: ["request.form.b"], suppressed: 0 });
  });

  test("can be joined by one for the later input", async () => {
    const accepted = [await fingerprintOf()];
    accepted.push((await outcome([A], [A, B], accepted)).fingerprint);
    expect(await outcome([A], [A, B], accepted)).toMatchObject({ reported: [], suppressed: 1 });
    expect(await outcome([], [A, B], accepted, true)).toMatchObject({ reported: [], suppressed: 1 });
  });
});

test("a finding shows the flow that is not suppressed, and one fingerprint hides all that it stands for", async () => {
  const [one, both] = [await outcome([], [A], []), await outcome([], [A, B], [])];
  expect(await outcome([], [A, B], [one.fingerprint], true)).toMatchObject({ reported: ["request.form.b"] });
  expect(await outcome([], [A, B], [both.fingerprint])).toMatchObject({ reported: [], suppressed: 1 });
});

test("a finding's other flows leave out those that are old or suppressed", async () => {
  const [C, D] = ['args["c"]', 'args["d"]'];
  const suppress = [{ fingerprint: (await outcome([], [B], [])).fingerprint, reason: "accepted" }];
  const { findings } = await review(app([A]), app([A, B, C, D]), { settings: { suppress } });
  const { flow, other_flows = [] } = findings.find(({ kind }) => kind === "security")!;
  expect([flow, ...other_flows].map((steps) => steps?.[0]?.note.split(" ")[0])).toEqual([
    "request.args.c",
    "request.args.d",
  ]);
});

test("other input to a hole that nobody accepted is still the old hole", async () => {
  expect(await outcome([A], [B], [])).toMatchObject({ reported: [], suppressed: 0 });
});

test.each([
  ["more input", [A, B], [true]],
  ["other input", [B], [true]],
  ["a harmless route", [A, "endpoint"], []],
])("under an old comment, %s", async (_, inputs, isNew) => {
  const comment = "  # sentinel-ignore: ssrf only our proxy sets it";
  const { suppressed } = await review(app([A], comment), app(inputs, comment));
  expect(suppressed.map(({ is_new }) => is_new)).toEqual(isNew);
});
