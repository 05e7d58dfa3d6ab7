import { messageOf } from "../../../contracts/common/errors.ts";
import { type FileNote, SEVERITIES } from "../../../contracts/review/findings.ts";
import type { FileChange } from "../../../git/diff.ts";
import type { Tree } from "../../../git/tree.ts";
import { isSpecimenPath, isTestPath } from "../../../languages/roles.ts";
import type { Workspace } from "../../change/workspace.ts";
import { markIntroduced } from "../introduced.ts";
import type { ScanFinding, ScanResult } from "../scanner.ts";
import { isAction, isWorkflow } from "./paths.ts";
import { scriptInjections } from "./script-injection.ts";
import { filesUsed, traceRun } from "./trace.ts";
import { unpinnedActions } from "./unpinned-actions.ts";
import { untrustedCheckouts } from "./untrusted-checkout.ts";
import { parseWorkflow, type Workflow } from "./workflow.ts";
import { writeAllGrants } from "./write-all.ts";

const MAX_WORKFLOW_LENGTH = 1024 * 1024;
const CALLS_OWN_FILE = /uses["']?:\s{1,99}["']?\.\//;

interface Side {
  workflows: Map<string, Workflow>;
  /** The changed files, and the workflows that reach one. */
  roots: Workflow[];
  faults: FileNote[];
}

const faultOf = (path: string, error: unknown): FileNote => ({
  path,
  reason: `the workflow rules cannot read it: ${messageOf(error)}`,
});

const calledBy = ({ jobs }: Workflow): string[] => jobs.flatMap((job) => [job, ...job.steps]).flatMap(filesUsed);

/** Reads `paths`, what they call, and the workflows that may call them. */
async function readSide(tree: Tree, paths: string[]): Promise<Side> {
  const side: Side = { workflows: new Map(), roots: [], faults: [] };
  const seen = new Set<string>();
  async function read(wanted: string[], isNeeded: (text: string) => boolean = () => true): Promise<void> {
    const calls: string[][] = [];
    for await (const [{ path }, text] of tree.texts(new Set(wanted.filter((path) => !seen.has(path))))) {
      if (!isNeeded(text)) continue;
      seen.add(path);
      try {
        if (text.length > MAX_WORKFLOW_LENGTH) throw new Error("it is larger than 1 MiB");
        const workflow = parseWorkflow(path, text);
        side.workflows.set(path, workflow);
        calls.push(calledBy(workflow));
      } catch (error) {
        side.faults.push(faultOf(path, error));
      }
    }
    if (calls.length > 0) await read(calls.flat());
  }
  await read(paths);
  if (paths.some((path) => isAction(path) || side.workflows.get(path)?.triggers.includes("workflow_call"))) {
    const others = [...tree.files.keys()].filter((path) => isWorkflow(path) && !isAction(path));
    await read(others, (text) => CALLS_OWN_FILE.test(text));
  }
  const calls = [...side.workflows.values()].map((workflow) => ({
    file: workflow.file,
    called: new Set(calledBy(workflow)),
  }));
  const reached = new Set(paths);
  for (const path of reached) for (const { file, called } of calls) if (called.has(path)) reached.add(file);
  return { ...side, roots: [...reached].flatMap((path) => side.workflows.get(path) ?? []) };
}

/** Several runs may reach one line of an action. The worst of them speaks for it. */
function tracedFindings({ workflows, roots, faults }: Side): ScanFinding[] {
  const findings = roots.flatMap((root) => {
    try {
      const jobs = traceRun(root, workflows);
      return [...scriptInjections(root, jobs), ...untrustedCheckouts(root, jobs)];
    } catch (error) {
      faults.push(faultOf(root.file, error));
      return [];
    }
  });
  const worst = new Map<string, ScanFinding>();
  for (const finding of findings.sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity))) {
    const key = [finding.rule, finding.file, finding.line_start, finding.identity].join("\0");
    if (!worst.has(key)) worst.set(key, finding);
  }
  return [...worst.values()];
}

export async function compareWorkflows(workspace: Workspace, files: FileChange[]): Promise<ScanResult> {
  const pathsAt = (end: "before" | "after"): string[] =>
    files.flatMap((file) => file[end]?.path ?? []).filter(isWorkflow);
  const [base, head] = [
    await readSide(workspace.base, pathsAt("before")),
    await readSide(workspace.head, pathsAt("after")),
  ];
  const after = tracedFindings(head);
  const result: ScanResult = {
    findings: after.length > 0 ? markIntroduced(files, tracedFindings(base), after) : [],
    unchecked: head.faults.filter(({ path }) => files.some((file) => file.path === path)),
    limited: [],
  };
  for (const { path, before } of files) {
    const [workflow, earlier] = [head.workflows.get(path), before && base.workflows.get(before.path)];
    if (!workflow) continue;
    result.findings = result.findings.concat(writeAllGrants(workflow, earlier), unpinnedActions(workflow, earlier));
    const gaps = isSpecimenPath(path) || isTestPath(path) ? result.limited : result.unchecked;
    if (workflow.partial) gaps.push({ path, reason: "not valid YAML: checked as far as it parses" });
  }
  return result;
}
