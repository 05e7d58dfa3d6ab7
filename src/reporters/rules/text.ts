import type { RuleHelp } from "../../contracts/review/rules.ts";
import { type Pen, plain } from "../terminal.ts";

const SEVERITY_COLUMNS = 8;

/** A line a rule, for reading and for grep, then the team's files. */
export function listText(
  rules: RuleHelp[],
  files: { path: string; library: string; language: string }[],
  pen: Pen,
): string {
  const width = Math.max(...rules.map(({ id }) => id.length));
  const rows = rules
    .toSorted((a, b) => a.id.localeCompare(b.id, "en"))
    .map(({ id, severity, title }) => `${id.padEnd(width)}  ${severity.padEnd(SEVERITY_COLUMNS)}  ${title}`);
  const own = files.map(({ path, library, language }) => plain(`  ${path}: ${library} (${language})`));
  return [...new Set(rows), ...(own.length > 0 ? ["", pen.paint("bold", "Your team's files"), ...own] : [])].join("\n");
}

function explanation(
  { id, title, severity, cwe, meaning, example, remedy, libraries = [] }: RuleHelp,
  pen: Pen,
): string[] {
  const lines = example?.code.split("\n").map((line) => `    ${plain(line)}`) ?? [];
  const note = !id.startsWith("secret/") && /\bvalue\b/.test(example?.code ?? "") ? ", where value is input" : "";
  return [
    `${pen.paint("bold", id)}  ${title}`,
    pen.paint("dim", `  ${[`Severity: ${severity}`, cwe ?? []].flat().join(" · ")}`),
    ...pen.prose("  ", meaning),
    ...(lines.length > 0 ? ["", `  Example${note}:`, ...lines] : []),
    "",
    ...(remedy ? pen.prose("  Fix   ", remedy) : []),
    ...(libraries.length > 0 ? pen.prose("  From  ", libraries.join(", ")) : []),
  ];
}

export function explanationText(rules: RuleHelp[], pen: Pen): string {
  return rules.map((rule) => explanation(rule, pen).join("\n")).join("\n\n");
}
