import { messageOf } from "../../../contracts/common/errors.ts";
import type { FileNote } from "../../../contracts/review/findings.ts";
import { isSpecimenPath, isTestPath } from "../../../languages/roles.ts";
import { compareSides, type FileRules } from "../introduced.ts";
import type { Scanner } from "../scanner.ts";
import { scriptInjections } from "./script-injection.ts";
import { untrustedCheckouts } from "./untrusted-checkout.ts";
import { parseWorkflow } from "./workflow.ts";

const RULES = [scriptInjections, untrustedCheckouts];
const MAX_WORKFLOW_LENGTH = 1024 * 1024;

export function isWorkflow(path: string): boolean {
  return /^\.github\/workflows\/[^/]+\.ya?ml$|(^|\/)action\.ya?ml$/i.test(path);
}

function rulesNoting(notes: { unchecked: FileNote[]; limited: FileNote[] }): FileRules {
  return (path, text) => {
    if (!isWorkflow(path)) return [];
    try {
      if (text.length > MAX_WORKFLOW_LENGTH) throw new Error("it is larger than 1 MiB");
      const workflow = parseWorkflow(text);
      const gaps = isSpecimenPath(path) || isTestPath(path) ? notes.limited : notes.unchecked;
      if (workflow.partial) gaps.push({ path, reason: "not valid YAML: checked as far as it parses" });
      return RULES.flatMap((rule) => rule(path, workflow));
    } catch (error) {
      notes.unchecked.push({ path, reason: `the workflow rules cannot read it: ${messageOf(error)}` });
      return [];
    }
  };
}

/** GitHub workflows and composite actions. */
export const scanWorkflows: Scanner = async ({ workspace }, files) => {
  const notes = { unchecked: [], limited: [] };
  const rules = { before: rulesNoting({ unchecked: [], limited: [] }), after: rulesNoting(notes) };
  const findings = await compareSides(
    workspace,
    files.filter(({ path }) => isWorkflow(path)),
    rules,
  );
  return { findings, ...notes };
};
