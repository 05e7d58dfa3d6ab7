import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { sectionOf } from "../../../src/contracts/review/rules.ts";
import { referenceHtml } from "../../../src/reporters/rules/html.ts";
import { referenceMarkdown } from "../../../src/reporters/rules/markdown.ts";
import { rulesWith } from "../../../src/tools/review/reference/index.ts";

const rules = rulesWith(new Map());

test("docs/rules.md is current: build, then run scripts/write-rules.mjs", () => {
  expect(readFileSync("docs/rules.md", "utf8")).toBe(referenceMarkdown(rules));
});

test("every rule has a meaning, an example, a remedy and a section to link to", () => {
  const page = referenceHtml(rules);
  const lacking = rules.filter(
    ({ id, meaning, example, remedy }) => !(meaning && example && remedy && page.includes(`id="${sectionOf(id)}"`)),
  );
  expect(lacking.map(({ id }) => id)).toEqual([]);
});

test.each([
  ["workflows", /rule: "workflow\/([\w-]+)"/g, "workflow"],
  ["dependencies", /rule: "dependency\/([\w-]+)"/g, "dependency"],
  ["quality", /(?:qualityFinding\(|^ {4}name: )"([\w-]+)"/gm, "quality"],
  ["secrets", /\bid: "([\w-]+)"/g, "secret"],
])("the reference has just the rules that %s/ reports", (folder, written, family) => {
  const names = readdirSync(`src/tools/review/${folder}`, { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".ts"))
    .flatMap((name) => [...readFileSync(`src/tools/review/${folder}/${name}`, "utf8").matchAll(written)]);
  expect(new Set(rules.map(({ id }) => id).filter((id) => id.startsWith(`${family}/`)))).toEqual(
    new Set(names.map(([, name]) => `${family}/${name}`)),
  );
});
