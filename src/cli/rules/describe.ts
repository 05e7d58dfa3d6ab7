import { InputError } from "../../contracts/common/errors.ts";
import { listed } from "../../contracts/common/wording.ts";
import type { RuleHelp } from "../../contracts/review/rules.ts";
import { jsonForLog } from "../../reporters/log-commands.ts";
import { explanationText, listText } from "../../reporters/rules/text.ts";
import { penFor } from "../../reporters/terminal.ts";
import { rulesWith } from "../../tools/review/reference/index.ts";
import { reportFailure } from "../terminal/failure.ts";
import { terminalFor, writeResult } from "../terminal/output.ts";
import { ownRules } from "./own.ts";

interface Flags {
  format: "text" | "json";
}

export async function listRules(dir: string | undefined, { format }: Flags): Promise<void> {
  const { libraries, faults } = await ownRules(dir);
  const rules = rulesWith(libraries);
  const files = [...libraries].map(([path, { library, language }]) => ({ path, library, language }));
  writeResult(format === "json" ? jsonForLog({ rules, files }) : listText(rules, files, penFor(terminalFor())));
  for (const { message } of faults) reportFailure(message);
}

/** A whole id, or its last part, as in a suppression. */
function rulesNamed(rules: RuleHelp[], written: string): RuleHelp[] {
  const id = written
    .toLowerCase()
    .replace(/^typescript\//, "javascript/")
    .replace(/^model\/.*/, "model/category");
  const found = rules.filter((rule) => `/${rule.id.toLowerCase()}`.endsWith(`/${id}`));
  if (found.length > 0) return found;
  const near = rules.filter((rule) => rule.id.includes(id.split("/").at(-1) || id)).map((rule) => rule.id);
  const hint = near.length > 0 ? `Did you mean ${listed(near, 4)}?` : "`sentinel rules list` lists them.";
  throw new InputError(`There is no rule "${written}". ${hint}`);
}

export async function explainRule(id: string, dir: string | undefined, { format }: Flags): Promise<void> {
  const { libraries, faults } = await ownRules(dir);
  for (const { message } of faults) reportFailure(message);
  const rules = rulesNamed(rulesWith(libraries), id);
  writeResult(format === "json" ? jsonForLog(rules) : explanationText(rules, penFor(terminalFor())));
}
