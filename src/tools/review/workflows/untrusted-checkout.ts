import type { Severity } from "../../../contracts/review/findings.ts";
import type { ScanFinding } from "../scanner.ts";
import type { TracedJob, TracedStep } from "./trace.ts";
import type { Field, Workflow } from "./workflow.ts";

/** Triggers that a fork can fire and that hold the repository's secrets, with the severity of running its code. */
const TRIGGERS: [string, Severity][] = [
  ["pull_request_target", "critical"],
  ["issue_comment", "high"],
  // Most often it follows a push to the default branch, which this file alone cannot show.
  ["workflow_run", "medium"],
];

const FORK_HEAD =
  /^github\.(head_ref|event\.(pull_request\.(head\.(sha|ref|repo\.full_name)|merge_commit_sha)|workflow_run\.head_(sha|branch|commit\.id)))$/;
const PULL_REF = /\bpull\/[^/\n]{1,100}\/(head|merge)\b/;
const SWITCHES = /\bgit\s+(checkout|switch|merge|pull|reset)\s/;
const NO_FORKS =
  /head(\.repo|_repository)\.(full_name|id) ==|== github\.event\.\w+\.head(\.repo|_repository)\.(full_name|id)|head\.repo\.fork (== false|!= true)|! ?github\.event\.pull_request\.head\.repo\.fork|\.merged(?! ?(!=|== false))\b|workflow_run\.event == 'push'|event_name (!= 'pull_request_target'|== 'pull_request')/;
const VETTED = /label|author_association|actor|user\.login|permission|approved|needs\./;
/** Commands that read the checked-out files and run none of them. */
const INERT = /^(#|(git|gh|echo|cat|ls|cd|grep|diff|jq|wc|mkdir|cp|mv|rm|set|exit|fi|else|then|done)\b[^;&|]*$|$)/;

/** The field that makes this step check out a pull request's own code. */
function checkoutOf(step: TracedStep): Field | undefined {
  const namesFork = (field: Field): boolean =>
    PULL_REF.test(field.text) || (step.pasted.get(field) ?? []).some(({ source }) => FORK_HEAD.test(source));
  if (step.uses?.text.toLowerCase().startsWith("actions/checkout")) {
    return ["ref", "repository"].flatMap((name) => step.with.get(name) ?? []).find(namesFork);
  }
  const { run } = step;
  return run && (/\bgh pr checkout\b/.test(run.text) || (SWITCHES.test(run.text) && namesFork(run))) ? run : undefined;
}

function runsCode({ uses, run }: TracedStep): boolean {
  return uses?.text.startsWith("./") || (run?.text.split("\n").some((line) => !INERT.test(line.trim())) ?? false);
}

function findingsOfJob(workflow: Workflow, job: TracedJob, [trigger, worst]: [string, Severity]): ScanFinding[] {
  const lastRunner = job.steps.findLastIndex(runsCode);
  return job.steps.flatMap((step, index): ScanFinding[] => {
    const field = checkoutOf(step);
    const conditions = [...job.conditions, step.condition].map((text) => text.replaceAll(/\s+/g, " "));
    if (!field || conditions.some((text) => NO_FORKS.test(text) && !text.includes("||"))) return [];
    const vetted =
      workflow.onLabelOnly || job.hasEnvironment || conditions.some((text) => VETTED.test(text) || NO_FORKS.test(text));
    const [{ file }, { line }] = [step, field];
    const runner = job.steps[lastRunner];
    return [
      {
        kind: "security",
        rule: "workflow/untrusted-checkout",
        category: "owasp:integrity",
        severity: vetted || lastRunner < index ? "medium" : worst,
        file,
        line_start: line,
        line_end: line,
        cwe: "CWE-829",
        title: `A pull request's code is checked out under ${trigger}`,
        explanation: `A job started by ${trigger} has the repository's secrets and token. Any build, install or test of this checkout runs a fork's code with them.`,
        fix_suggestion: "Build the pull request under the pull_request trigger, and keep this job to the base's code.",
        flow: [
          { file, line, note: "the pull request's head is checked out" },
          ...(runner?.run && lastRunner >= index
            ? [{ file: runner.file, line: runner.run.line, note: "this step can run it" }]
            : []),
        ],
        identity: trigger,
        introduced: true,
      },
    ];
  });
}

export function untrustedCheckouts(workflow: Workflow, jobs: TracedJob[]): ScanFinding[] {
  const trigger = TRIGGERS.find(([name]) => workflow.triggers.includes(name));
  return trigger ? jobs.flatMap((job) => findingsOfJob(workflow, job, trigger)) : [];
}
