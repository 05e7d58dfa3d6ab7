import type { ChangedFile } from "../../../src/contracts/change/change-profile.ts";
import type { RunDocument } from "../../../src/contracts/decision/run-document.ts";
import type { Finding } from "../../../src/contracts/review/findings.ts";
import { blockingFailures } from "./reasons.ts";

export interface Differences {
  newFindings: Finding[];
  goneFindings: Finding[];
  newFailures: string[];
  /** Failed before and pass now. One that did not run again is not fixed. */
  fixedTests: string[];
  /** Files whose edit is not the same in both runs, or cannot be shown to be. */
  files: string[];
}

/** Line numbers and context move with a rebase; the added and removed lines do not. */
function editOf(file: ChangedFile, head: string): string {
  if (file.patch_elided || file.kind === "binary" || file.kind === "submodule") return head;
  const lines = file.hunks.flatMap(({ patch }) => patch.split("\n").filter((line) => /^[+-]/.test(line)));
  return JSON.stringify([file.change_type, file.old_path, file.mode_change, lines]);
}

function editsOf({ change_profile: profile }: RunDocument): Map<string, string> {
  return new Map(profile?.files.map((file) => [file.path, editOf(file, profile.head_sha)]));
}

function findingsOnlyIn(run: RunDocument, other: RunDocument): Finding[] {
  if (!other.review_report) return [];
  const shared = new Set(other.review_report.findings.map(({ fingerprint }) => fingerprint));
  return run.review_report?.findings.filter(({ fingerprint }) => !shared.has(fingerprint)) ?? [];
}

export function compareRuns(before: RunDocument, after: RunDocument): Differences {
  const failures = (run: RunDocument): string[] => blockingFailures(run).map(({ test_id }) => test_id);
  const failedBefore = new Set(failures(before));
  const passing = (after.test_results?.cases ?? []).filter(({ status }) => status === "passed");
  const [was, is] = [editsOf(before), editsOf(after)];
  return {
    newFindings: findingsOnlyIn(after, before),
    goneFindings: findingsOnlyIn(before, after),
    newFailures: failures(after).filter((id) => !failedBefore.has(id)),
    fixedTests: passing.map(({ test_id }) => test_id).filter((id) => failedBefore.has(id)),
    files: [...new Set([...is.keys(), ...was.keys()])].filter((path) => was.get(path) !== is.get(path)),
  };
}
