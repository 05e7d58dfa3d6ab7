import { scanInfrastructure } from "../../../../../src/tools/review/infrastructure/index.ts";
import { toolContext } from "../../../../support/context.ts";
import { type Files, tempRepo } from "../../../../support/repo.ts";

/** The scanner's result, with the findings that the change brings in as "file:line severity rule". */
export async function scan(base: Files, head: Files) {
  const context = await toolContext(tempRepo({ base, head }));
  const result = await scanInfrastructure(context, await context.workspace.changes());
  const findings = result.findings.filter(({ introduced }) => introduced);
  const found = findings.map(
    ({ file, line_start, severity, rule }) => `${file}:${line_start} ${severity} ${rule.split("/")[1]}`,
  );
  return { ...result, findings, found: found.sort() };
}

const MARK = / +#! (.*)/;

/** Splits a text at its `=== path` lines. A line that ends in `#! severity rule` must have that finding. */
export function marked(text: string) {
  const files: Record<string, string> = {};
  const expected: string[] = [];
  for (const part of text.split(/^=== /m).slice(1)) {
    const [path = "", ...lines] = part.split("\n");
    files[path] = lines.map((line) => line.replace(MARK, "")).join("\n");
    for (const [at, line] of lines.entries()) {
      for (const mark of MARK.exec(line)?.[1]?.split(", ") ?? []) expected.push(`${path}:${at + 1} ${mark}`);
    }
  }
  return { files, expected: expected.sort() };
}
