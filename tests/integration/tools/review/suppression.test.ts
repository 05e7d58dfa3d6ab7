import { expect, test } from "vitest";
import { tempRepo } from "../../../support/repo.ts";
import { review, reviewRepo } from "../../../support/review/support.ts";
import { awsKey } from "../../../support/secrets.ts";

const line = `id = "${awsKey()}"`;
const outcome = ({ findings, suppressed }: Awaited<ReturnType<typeof review>>) => [
  ...findings.map(() => "reported"),
  ...suppressed.map(({ is_new }) => (is_new ? "newly suppressed" : "suppressed")),
];

test("each marker hides what it names, and no more", async () => {
  const hiding = [
    `${line} # sentinel-ignore: secret/aws-access-key revoked last year`,
    `${line} /* sentinel-ignore: sql-injection, aws-access-key revoked */\r`,
    `// sentinel-ignore: CWE-798 revoked\n// long ago\n${line}`,
    `${line}  # nosec`,
    `${line}  # noqa: E501  # nosec B105`,
    `# nosemgrep: some.rule\n${line}`,
    `${line} # gitleaks:allow`,
  ];
  const idle = [
    `${line} # sentinel-ignore: secret/aws-access-key`,
    `${line} /* sentinel-ignore: secret/aws-access-key */`,
    `${line} # sentinel-ignore: sql-injection another rule`,
    `other = 1 # sentinel-ignore: secret meant for its own line\n${line}`,
    `${line}  # nosec B101`,
    `${line}  # nosecond thoughts`,
    `# gitleaks:allow\n${line}`,
  ];
  const named = (prefix: string, texts: string[]) => texts.map((text, index) => [`${prefix}${index}.cfg`, `${text}\n`]);
  const report = await review({}, Object.fromEntries([...named("hiding", hiding), ...named("idle", idle)]));
  expect(report.suppressed.map(({ finding }) => finding.file)).toEqual(named("hiding", hiding).map(([path]) => path));
  expect(report.findings.map(({ file }) => file)).toEqual(named("idle", idle).map(([path]) => path));
  expect(report.suppressed[0]?.reason).toBe("sentinel-ignore: secret/aws-access-key revoked last year");
});

const marked = `${line} # nosec\n`;

test.each([
  ["a new finding with its marker", "", marked, ["newly suppressed"]],
  ["a marker put on an old finding", `${line}\n`, marked, ["newly suppressed"]],
  ["a marker put above an old finding", `${line}\n`, `# nosemgrep\n${line}\n`, ["newly suppressed"]],
  ["a new finding put under an old marker", "# nosemgrep\nid = 1\n", `# nosemgrep\n${line}\n`, ["newly suppressed"]],
  ["an edit elsewhere", marked, `one = 1\n${marked}`, []],
  ["a marked line that moves", `${marked}${"x = 1\n".repeat(9)}`, `${"x = 1\n".repeat(9)}${marked}`, []],
  ["a marked line that is reformatted", marked, marked.replace("id = ", "const key_id="), []],
])("%s", async (_, before, after, expected) => {
  expect(outcome(await review({ "a.cfg": before }, { "a.cfg": after }))).toEqual(expected);
});

test("in an audit no suppression is new", async () => {
  expect(outcome(await review({}, { "a.cfg": marked }, { audit: true }))).toEqual(["suppressed"]);
});

test("a fingerprint in the settings follows its finding down the file, and covers no other key", async () => {
  const repo = tempRepo({ head: { "a.cfg": `${line}\n` } });
  const { fingerprint } = (await reviewRepo(repo)).findings[0]!;
  repo.commit({ "a.cfg": `id = "${awsKey()}"\n\n${line}\n` });
  const report = await reviewRepo(repo, { settings: { suppress: [{ fingerprint, reason: "revoked" }] } });
  expect(report.findings).toMatchObject([{ line_start: 1 }]);
  expect(report.suppressed).toMatchObject([{ finding: { line_start: 3 }, reason: "revoked", is_new: false }]);
});

test("a new copy above a suppressed finding does not inherit its fingerprint", async () => {
  const base = { "a.cfg": `one\n${line}\n` };
  const { fingerprint } = (await review({}, base)).findings[0]!;
  const settings = { suppress: [{ fingerprint, reason: "revoked" }] };
  const report = await review(base, { "a.cfg": `${line} # copy\n${base["a.cfg"]}` }, { settings });
  expect(report.findings).toMatchObject([{ line_start: 1 }]);
});
