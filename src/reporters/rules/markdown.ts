import type { RuleHelp } from "../../contracts/review/rules.ts";
import { INTRODUCTION, type RuleSection, sectionsOf } from "./sections.ts";

/** A remedy quotes code without marking it. */
const escaped = (text: string): string => text.replace(/[\\`*_<[|$]/g, "\\$&");

function groupText(group: RuleSection["groups"][number]): string[] {
  const [{ id, example, remedy }] = group;
  const table = ["| Rule | Finds |", "|---|---|", ...group.map((rule) => `| \`${rule.id}\` | ${rule.title} |`)];
  const fence = example?.code.includes("```") ? "````" : "```";
  return [
    group.length > 1 ? table.join("\n") : `**\`${id}\`**`,
    ...(example ? [`${fence}${example.syntax}\n${example.code}\n${fence}`] : []),
    escaped(remedy),
  ];
}

/** docs/rules.md. */
export function referenceMarkdown(rules: RuleHelp[]): string {
  const sections = sectionsOf(rules);
  return `${[
    "# Rules",
    "<!-- Written by scripts/write-rules.mjs. Edit the rules, not this page. -->",
    "To read about one rule in a terminal, run `sentinel rules explain ID`. [The review](review.md) says how findings are made and suppressed, and you can add [rules of your own](own-rules.md).",
    INTRODUCTION.replace(/\bvalue\b|javascript\//g, "`$&`"),
    sections.map(({ anchor }) => `[${anchor}](#${anchor})`).join(" · "),
    ...sections.flatMap(({ anchor, title, facts, meaning, groups }) => [
      `## ${anchor}`,
      `**${title}.** ${escaped(meaning)}`,
      facts,
      ...groups.flatMap(groupText),
    ]),
  ].join("\n\n")}\n`;
}
