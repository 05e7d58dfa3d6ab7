import type { ScanFinding } from "../scanner.ts";
import { type Reference, referencesOf } from "./expressions.ts";
import type { Field, Step, Workflow } from "./workflow.ts";

const COMMIT = "(commits\\.\\*|head_commit|workflow_run\\.head_commit)";
const BRANCH = "(pull_request|workflow_run\\.pull_requests\\.\\*)\\.head";
/** Free text that someone with no rights in the repository can write. */
const OUTSIDERS_TEXT = new RegExp(
  `^github\\.(head_ref|\\*\\*|event\\.(${[
    "(issue|pull_request|discussion)\\.(title|body)",
    "(comment|review|review_comment|answer)\\.body",
    "changes\\.(title|body)\\.from",
    "pages\\.\\*\\.(page_name|title)",
    `${COMMIT}\\.(message|(author|committer)\\.(name|email))`,
    `${BRANCH}\\.(ref|label|repo\\.(default_branch|description|homepage))`,
    "workflow_run\\.(head_branch|display_title|head_repository\\.description)",
    `((issue|pull_request|discussion|comment|review|commits|workflow_run|${COMMIT}|${BRANCH})\\.)?\\*\\*`,
  ].join("|")}))$`,
);
/** An outsider can fire these, and they run with the repository's secrets and token. */
const OPEN_TO_ALL = /^(pull_request_target|issues|issue_comment|discussion|discussion_comment|workflow_run|gollum)$/;

function scriptOf(step: Step): Field | undefined {
  return step.uses.startsWith("actions/github-script") ? step.with.get("script") : step.run;
}

function findingOf(file: string, { path, line, via }: Reference, step: Step, privileged: boolean): ScanFinding {
  const name = path.replace(/\.\*\*$/, "");
  const reading = step.run ? '"$VALUE"' : "process.env.VALUE";
  return {
    kind: "security",
    rule: "workflow/script-injection",
    category: "owasp:injection",
    // Under other triggers a fork's job has no secrets, and a whole event is mostly just logged.
    severity: privileged ? "critical" : /\*\*$/.test(path) ? "medium" : "high",
    file,
    line_start: line,
    line_end: line,
    cwe: step.run ? "CWE-78" : "CWE-94",
    title: `Script injection from ${name}`,
    explanation: `GitHub pastes ${name} into the script before it runs, so whoever writes that text can run commands in this job.`,
    fix_suggestion: `Pass it in the step's env (VALUE: \${{ ${name === path ? name : `toJSON(${name})`} }}) and read ${reading} in the script.`,
    flow: [
      { file, line: via ?? line, note: `${name} is written by whoever causes the event` },
      { file, line, note: "it is pasted into the script" },
    ],
    identity: path,
    introduced: true,
  };
}

export function scriptInjections(file: string, { triggers, jobs, namesItsBranches }: Workflow): ScanFinding[] {
  const privileged = triggers.some((trigger) => OPEN_TO_ALL.test(trigger));
  const findings = jobs
    .flatMap((job) => job.steps)
    .flatMap((step) => {
      const script = scriptOf(step);
      const references = script ? referencesOf(script, step) : [];
      return references
        .filter(({ path }) => OUTSIDERS_TEXT.test(path))
        .filter(({ path }) => !(namesItsBranches && path === "github.event.workflow_run.head_branch"))
        .map((found) => findingOf(file, found, step, privileged));
    });
  return [...new Map(findings.map((finding) => [`${finding.line_start} ${finding.identity}`, finding])).values()];
}
