import type { QualityCheck } from "../../../src/tools/review/quality/check.ts";
import { toolContext } from "../context.ts";
import { type Files, tempRepo } from "../repo.ts";

/** By a case's name: the files at the base, and what the change writes. */
type Changes = Record<string, [base: Files, head: Files]>;

const folderOf = (name: string) => name.replace(/\W+/g, "_").replace(/tests?|_$/g, "x");

/** Runs a check on many small changes at once, each in a folder of one repository, and lists the findings of each. */
async function checkEach(check: QualityCheck, changes: Changes) {
  const side = (at: 0 | 1) =>
    Object.fromEntries(
      Object.entries(changes).flatMap(([name, sides]) =>
        Object.entries(sides[at]).map(([path, text]) => [`${folderOf(name)}/${path}`, text]),
      ),
    );
  const context = await toolContext(tempRepo({ base: side(0), head: side(1) }));
  const findings = (await check(context, await context.workspace.changes())).filter(({ introduced }) => introduced);
  const of = (folder: string) =>
    findings
      .filter(({ file }) => file.startsWith(folder))
      .map(({ severity, file, line_start }) => `${severity} ${file.slice(folder.length)}:${line_start}`)
      .join(", ");
  return Object.fromEntries(Object.keys(changes).map((name) => [name, of(`${folderOf(name)}/`)]));
}

/** Each case ends with what it must give. */
export type Cases = Record<string, [base: Files, head: Files, expected: string]>;

export async function outcomes(check: QualityCheck, cases: Cases) {
  const entries = Object.entries(cases);
  return {
    found: await checkEach(check, Object.fromEntries(entries.map(([name, [base, head]]) => [name, [base, head]]))),
    expected: Object.fromEntries(entries.map(([name, [, , expected]]) => [name, expected])),
  };
}
