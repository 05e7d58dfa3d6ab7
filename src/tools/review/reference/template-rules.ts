import type { RuleHelp } from "../../../contracts/review/rules.ts";

export const TEMPLATE_RULES: RuleHelp[] = [
  {
    id: "template/xss",
    title: "Cross-site scripting in a template",
    severity: "high; medium with no traced source, unless the change removed the value's escaping",
    cwe: "CWE-79",
    meaning:
      "A template writes a value unescaped, or where escaping for HTML does not help: in a script, an event handler, the start of a link or an attribute without quotes.",
    example: { syntax: "diff", code: "-<p>{{ comment.text }}</p>\n+<p>{{ comment.text|safe }}</p>" },
    remedy:
      "Let the engine escape the value, or pass it through an HTML sanitiser. Hand a value to a script as JSON, quote every attribute, and check a link's scheme.",
  },
];
