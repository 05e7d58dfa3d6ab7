import type { ScanFinding } from "../scanner.ts";
import type { Workflow } from "./workflow.ts";

interface Use {
  /** In lower case: `owner/repository/path`, or an image. */
  action: string;
  version: string;
  line: number;
}

const PINNED = /^([\da-f]{40}|sha256:[\da-f]{64})$/i;
/** GitHub's own, which runs the job anyway, and SLSA's builders, which can be verified only under a tag. */
const TRUSTED = /^(actions|github)\/|^slsa-framework\/slsa-github-generator\//;

function usesOf({ jobs }: Workflow): Use[] {
  return jobs
    .flatMap((job) => [job, ...job.steps])
    .flatMap(({ uses }) => {
      if (!uses || uses.text.startsWith("./")) return [];
      const [name = "", version] = uses.text.trim().split("@");
      const [, action = name, tag = "latest"] = /^(docker:\/\/.{1,300}):([\w.-]{1,128})$/.exec(name) ?? [];
      return [{ action: action.toLowerCase(), version: version ?? tag, line: uses.line }];
    });
}

/** The uses that have taken the place of one that was pinned. */
export function unpinnedActions(workflow: Workflow, before: Workflow | undefined): ScanFinding[] {
  const [olds, uses] = [before ? usesOf(before) : [], usesOf(workflow)];
  const lostPins = new Map<string, number>();
  const kept = new Map<string, number>();
  const add = (counts: Map<string, number>, key: string, step: number): number =>
    counts.set(key, (counts.get(key) ?? 0) + step).get(key) ?? 0;
  for (const { action, version } of olds) {
    if (PINNED.test(version)) add(lostPins, action, 1);
    else add(kept, `${action}@${version}`, 1);
  }
  for (const { action, version } of uses) if (PINNED.test(version)) add(lostPins, action, -1);
  return uses
    .filter(({ action, version }) => !PINNED.test(version) && !TRUSTED.test(action))
    .filter(({ action, version }) => add(kept, `${action}@${version}`, -1) < 0 && add(lostPins, action, -1) >= 0)
    .map(({ action, version, line }) => ({
      kind: "security",
      rule: "workflow/action-unpinned",
      category: "owasp:integrity",
      severity: "high",
      file: workflow.file,
      line_start: line,
      line_end: line,
      cwe: "CWE-829",
      title: `${action} is no longer pinned`,
      explanation: `Whoever controls ${action} can move ${version} to other code, which then runs with this job's secrets and token.`,
      fix_suggestion: `Name the full commit that ${version} stands for, and keep "# ${version}" after it.`,
      identity: action,
      introduced: true,
    }));
}
