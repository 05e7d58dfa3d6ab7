import type { ScanFinding } from "../scanner.ts";
import { isOpenToAll } from "./script-injection.ts";
import type { Field, Workflow } from "./workflow.ts";

const isWriteAll = (field: Field | undefined): field is Field => field?.text.toLowerCase() === "write-all";

export function writeAllGrants(workflow: Workflow, before: Workflow | undefined): ScanFinding[] {
  const earlier = before?.permissions ?? new Map<string, Field | undefined>();
  const jobs = new Set(workflow.jobs.map(({ id }) => id));
  const wasRenamed = [...earlier].some(([id, field]) => !jobs.has(id) && isWriteAll(field));
  return [...workflow.permissions].flatMap(([job, field]): ScanFinding[] => {
    if (!isWriteAll(field)) return [];
    const scope = earlier.has(job) ? job : "";
    const hadIt = isWriteAll(earlier.get(scope)) || wasRenamed;
    const isOpen = isOpenToAll(workflow);
    return [
      {
        kind: "security",
        rule: "workflow/write-all",
        category: "owasp:misconfiguration",
        severity: isOpen || (earlier.has(scope) && !hadIt) ? "high" : "medium",
        file: workflow.file,
        line_start: field.line,
        line_end: field.line,
        cwe: "CWE-250",
        title: `${job ? `The job ${job}` : "The workflow"} asks for write-all`,
        explanation: "Every step, and every action that it uses, can push code and publish releases and packages.",
        fix_suggestion: "List the scopes that are needed in place of write-all, such as contents: read.",
        identity: job,
        introduced: !hadIt || (isOpen && before !== undefined && !isOpenToAll(before)),
      },
    ];
  });
}
