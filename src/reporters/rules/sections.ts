import { type RuleHelp, sectionOf } from "../../contracts/review/rules.ts";
import { append } from "../../git/folders.ts";

type Rules = [RuleHelp, ...RuleHelp[]];

export interface RuleSection {
  anchor: string;
  title: string;
  /** The severity and the CWE. */
  facts: string;
  meaning: string;
  /** Rules with one example and one remedy stand together. */
  groups: Rules[];
}

export const INTRODUCTION =
  "Every finding names one of these rules, unless an outside analyser reported it. In an example, value holds input from a request. TypeScript has the javascript/ rules. The severity here is the usual one: the origin of the input and a lower confidence can reduce it.";

function groupedBy(rules: RuleHelp[], keyOf: (rule: RuleHelp) => string): [string, Rules][] {
  const groups = new Map<string, RuleHelp[]>();
  for (const rule of rules) append(groups, keyOf(rule), rule);
  return [...groups] as [string, Rules][];
}

export function sectionsOf(rules: RuleHelp[]): RuleSection[] {
  return groupedBy(rules, ({ id }) => sectionOf(id) ?? id).map(([anchor, members]) => {
    const [{ title, severity, meaning }] = members;
    const cwes = new Set(members.flatMap(({ cwe }) => cwe ?? []));
    return {
      anchor,
      title: anchor === "secret" ? "Hard-coded secret" : title,
      facts: [`Severity: ${severity}`, ...cwes].join(" · "),
      meaning,
      groups: groupedBy(members, ({ example, remedy }) => `${example?.code}\0${remedy}`).map(([, group]) => group),
    };
  });
}
