import type { RuleHelp } from "../../contracts/review/rules.ts";
import { escapeHtml } from "../html-text.ts";
import { INTRODUCTION, type RuleSection, sectionsOf } from "./sections.ts";

const STYLE = `
:root { color-scheme: light dark; font: 16px/1.55 system-ui, sans-serif; }
body { max-width: 52rem; margin: 0 auto; padding: 1rem 1.25rem 4rem; overflow-wrap: anywhere; }
nav ul { columns: 16rem; padding: 0; list-style: none; }
nav a { display: block; padding: 2px 0; }
section { margin-top: 2.5rem; border-top: 1px solid #8886; }
h3 { margin: 1.5rem 0 0.5rem; font: 600 0.95rem ui-monospace, monospace; }
pre { padding: 0.75rem; border-radius: 8px; background: #8882; font-size: 0.85rem; white-space: pre-wrap; }
`;

const tag = (name: string, text: string): string => `<${name}>${escapeHtml(text)}</${name}>`;

function groupHtml(group: RuleSection["groups"][number]): string {
  const [{ id, example, remedy }] = group;
  const list = group.map((rule) => `<li>${tag("code", rule.id)}: ${escapeHtml(rule.title)}</li>`).join("");
  const names = group.length > 1 ? `<ul>${list}</ul>` : tag("h3", id);
  return `${names}${example ? tag("pre", example.code) : ""}${tag("p", remedy)}`;
}

function sectionHtml({ anchor, title, facts, meaning, groups }: RuleSection): string {
  const body = [tag("h2", title), tag("p", meaning), tag("p", facts), ...groups.map(groupHtml)];
  return `<section id="${anchor}">${body.join("\n")}</section>`;
}

/** The reference as one page with no script, which the package holds and a gateway serves. */
export function referenceHtml(rules: RuleHelp[]): string {
  const sections = sectionsOf(rules);
  const links = sections.map(({ anchor, title }) => `<li><a href="#${anchor}">${escapeHtml(title)}</a></li>`);
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Sentinel's rules</title>
<link rel="icon" href="data:,">
<style>${STYLE}</style>
</head>
<body>
<main>
<h1>Sentinel's rules</h1>
${tag("p", INTRODUCTION)}
<nav aria-label="Rules"><ul>${links.join("")}</ul></nav>
${sections.map(sectionHtml).join("\n")}
</main>
</body>
</html>
`;
}
