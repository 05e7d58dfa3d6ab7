import { describe, expect, test } from "vitest";
import { tempRepo } from "../../../../support/repo.ts";
import { listed, review, reviewRepo } from "../../../../support/review/support.ts";
import { awsKey, HEX, privateKey, randomText, stripeKey } from "../../../../support/secrets.ts";

const [key, other] = [awsKey(), stripeKey()];
const generic = `API_TOKEN=${randomText(32)}\n`;

test("two keys on adjacent lines are two findings, and neither frame shows either", async () => {
  const report = await review({}, { "keys.cfg": `a = ${key}\nb = ${other}` });
  expect(listed(report)).toEqual([
    "critical secret/aws-access-key keys.cfg:1",
    "critical secret/stripe-key keys.cfg:2",
  ]);
  for (const { frame } of report.findings) expect(frame?.lines).toEqual(["a = [redacted]", "b = [redacted]"]);
  expect(JSON.stringify(report)).not.toMatch(new RegExp(`${key}|${other}`));
});

test("two keys of one provider on one line are two findings", async () => {
  const { findings } = await review({}, { "keys.cfg": `${key} ${awsKey()}\n` });
  expect(new Set(findings.map(({ fingerprint }) => fingerprint)).size).toBe(2);
});

test("a frame shows no line of a private key, and no half of a key at the edge of a long line", async () => {
  const pem = privateKey();
  const report = await review({}, { "id.pem": pem, "app.min.css": `${" ".repeat(215)}${other}${" ".repeat(900)}` });
  const frames = report.findings.flatMap(({ frame }) => frame?.lines ?? []).join("\n");
  expect(report.findings).toHaveLength(2);
  expect(frames).toContain("BEGIN PRIVATE KEY");
  expect(frames).not.toMatch(/[A-Za-z0-9+/]{12}/);
});

test("under a test path a generic value or private key is medium, and a provider's key stays critical", async () => {
  const head = { "tests/a.env": generic, "tests/id.pem": privateKey(), "tests/b.cfg": key, "deploy/c.env": generic };
  expect(listed(await review({}, head))).toEqual([
    "critical secret/generic deploy/c.env:1",
    "critical secret/aws-access-key tests/b.cfg:1",
    "medium secret/generic tests/a.env:1",
    "medium secret/private-key tests/id.pem:1",
  ]);
});

test("a document's example is no secret, but its other values and a provider's key are", async () => {
  const value = () => `SECRET_KEY = "${randomText(64, HEX)}"\n`;
  const head = {
    "docs/config.md": `Generate one:\n\n${value()}${key}\n`,
    "NOTES.md": `Our staging login:\n${value()}${"Some prose. ".repeat(40)}An example follows.`,
  };
  expect(listed(await review({}, head))).toEqual([
    "critical secret/generic NOTES.md:2",
    "critical secret/aws-access-key docs/config.md:4",
  ]);
});

test.each([
  ["a NUL byte before it", Buffer.from(`x\0\nid\0${key}\n`)],
  ["a NUL byte inside it", Buffer.from(`x\nid=${key.slice(0, 9)}\0${key.slice(9)}\n`)],
  ["UTF-16", Buffer.from(`\ufeffx\r\nid=${key}\r\n`, "utf16le")],
  ["Latin-1", Buffer.from(`größe\nid=${key}\n`, "latin1")],
  ["a BOM and CRLF", Buffer.from(`\ufeffx\r\nid=${key}\r\n`)],
])("finds and masks a key in a file with %s", async (_, bytes) => {
  const report = await review({}, { "settings.txt": bytes });
  expect(listed(report)).toEqual(["critical secret/aws-access-key settings.txt:2"]);
  expect(report.findings[0]?.frame?.lines[1]).toMatch(/^id=?\[redacted\]$/);
});

describe("what a change answers for", () => {
  const base = { "a.cfg": `one\n${key}\n` };

  test.each([
    ["moves within its file", { "a.cfg": `${key}  # ours\nzero\none\n` }],
    ["moves to another file", { "a.cfg": "one\n", "b.cfg": `id = "${key}"\n` }],
    ["is renamed with its file", { "a.cfg": null, "c.cfg": base["a.cfg"] }],
    ["is removed", { "a.cfg": "one\n" }],
  ])("not for an old key that %s", async (_, head) => {
    expect(listed(await review(base, head))).toEqual([]);
  });

  test("for a further copy of an old key, and an audit for both", async () => {
    const repo = tempRepo({ base, head: { "a.cfg": `${key}\nzero\none\n${key}\n` } });
    expect(listed(await reviewRepo(repo))).toEqual(["critical secret/aws-access-key a.cfg:1"]);
    expect((await reviewRepo(repo, { audit: true })).findings).toHaveLength(2);
  });

  test("for a fixture that leaves the tests, and not for a value that joins them", async () => {
    const [fixture, shipped] = [{ "tests/a.env": generic }, { "a.env": generic }];
    expect(listed(await review(fixture, { "tests/a.env": null, ...shipped }))).toEqual([
      "critical secret/generic a.env:1",
    ]);
    expect(listed(await review(shipped, { "a.env": null, ...fixture }))).toEqual([]);
  });
});

describe("history", () => {
  test("reports a key that the range added and removed once, with its commit and no frame", async () => {
    const repo = tempRepo({ base: { "a.cfg": "one\n" }, head: { "größe b.cfg": `\n${key}\n` } });
    repo.commit({ "größe b.cfg": `\n\n${key}\n` });
    repo.commit({ "größe b.cfg": null, "a.cfg": "two\n" });
    const report = await reviewRepo(repo);
    expect(listed(report)).toEqual(["critical secret/aws-access-key größe b.cfg:2"]);
    expect(report.findings[0]).toMatchObject({ commit: repo.headSha, title: expect.stringContaining("history") });
    expect(report.findings[0]?.frame).toBeUndefined();
  });

  test("does not repeat a key that is still there, or blame the range for one from before it", async () => {
    const repo = tempRepo({ base: { "old.cfg": `${other}\n` }, head: { "a.cfg": key, "old.cfg": `x\n${other}\n` } });
    repo.commit({ "a.cfg": `\n${key}`, "old.cfg": null });
    expect(listed(await reviewRepo(repo))).toEqual(["critical secret/aws-access-key a.cfg:2"]);
  });

  test("finds a key that only a merge wrote", async () => {
    const repo = tempRepo({ base: { "a.cfg": "one\n" }, head: { "b.cfg": "two\n" } });
    repo.git("checkout", "-q", "-b", "side", "main");
    repo.commit({ "c.cfg": "three\n" });
    repo.git("checkout", "-q", "change");
    repo.git("merge", "--no-commit", "side");
    const merge = repo.commit({ "a.cfg": key });
    repo.commit({ "a.cfg": "one\n" });
    expect((await reviewRepo(repo)).findings).toMatchObject([{ file: "a.cfg", commit: merge }]);
  });
});
