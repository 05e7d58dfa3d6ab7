import { describe, expect, it } from "vitest";
import { readLibraries } from "../../../../../src/languages/library-files.ts";
import { MODELS } from "../../../../../src/languages/models.ts";
import { scan } from "./scan.ts";

function filesOf(code: string, { path, inHandler }: (typeof MODELS)["go"]["example"]) {
  if (!code.startsWith("--- ")) return [[path, code.startsWith("\n") ? code : inHandler(code)]];
  return code
    .split(/^--- /m)
    .slice(1)
    .map((part) => [part.slice(0, part.indexOf("\n")), part.slice(part.indexOf("\n") + 1)]);
}

describe.each(Object.values(MODELS))("$id", ({ id, example, rules = [] }) => {
  const files = [...readLibraries(id).values()].map(({ library, examples = {} }) => ({ library, examples }));
  if (rules.length > 0)
    files.push({ library: "rules", examples: Object.fromEntries(rules.map((rule) => [rule.weakness, rule])) });

  it.each(files)("$library fires on its examples and on none of its near misses", async (file) => {
    const examples = Object.entries(file.examples).flatMap(([weakness, { fires = [], quiet = [] }]) => [
      ...fires.map((code) => ({ code, expected: [`${id}/${weakness}`] })),
      ...quiet.map((code) => ({ code, expected: [] })),
    ]);
    const head = Object.fromEntries(
      examples.flatMap(({ code }, at) => filesOf(code, example).map(([path, text]) => [`example${at}/${path}`, text])),
    );
    const { findings, unchecked } = await scan({ head });

    for (const [at, { code, expected }] of examples.entries()) {
      // An untraced finding shows as its title, so that it cannot pass for a traced one.
      const found = findings
        .filter((each) => each.file.startsWith(`example${at}/`))
        .map(({ rule, title }) => (title.startsWith("Possible") ? title : rule));
      expect.soft(found, code).toEqual(expected);
    }
    expect(unchecked).toEqual([]);
  });
});
