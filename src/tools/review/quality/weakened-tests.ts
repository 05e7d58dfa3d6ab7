import { counted, listed } from "../../../contracts/common/wording.ts";
import type { FileChange } from "../../../git/diff.ts";
import type { Tree } from "../../../git/tree.ts";
import { grammarOf } from "../../../languages/names.ts";
import { isTestPath } from "../../../languages/roles.ts";
import { lineCounter } from "../../../languages/syntax/line-numbers.ts";
import { groupsAround } from "../../change/test-groups.ts";
import { compareSides, type FileRules } from "../introduced.ts";
import { type QualityCheck, qualityFinding } from "./check.ts";

const TEST =
  /^[ \t]*(?:(?:async )?def (test\w*)|func (Test\w*)\(|x?(?:it|test)(?:\.\w+)*\(\s{0,80}["'`](.{1,200}?)["'`],|@(?:Parameterized)?Test\b)/gm;
/** A Java test's name follows its annotations. */
const MAX_ANNOTATIONS_LENGTH = 400;
/** Skips with a condition, for a platform or version, are left alone. */
const SKIP =
  /^[ \t]*(@(pytest\.)?mark\.skip\b|pytestmark = pytest\.mark\.skip\b|@(unittest\.)?skip\b|(it|test|describe|suite)\.(skip|only)\(\s{0,80}["'`]|x(it|test|describe)\(|@(Disabled|Ignore)\b|func Test\w*\(.{0,40}\{\s{1,9}t\.Skip)/gm;

const isTestSource = (path: string | undefined): path is string => Boolean(path && isTestPath(path) && grammarOf(path));

const skips: FileRules = (path, text) => {
  const lineAt = lineCounter(text);
  return [...text.matchAll(SKIP)].map(({ 0: marker, index }) => {
    const focuses = marker.includes(".only");
    return qualityFinding("test-skipped", {
      category: "tests",
      file: path,
      line_start: lineAt(index),
      title: focuses ? "A focused test turns off the file's other tests" : "A test is skipped",
      explanation: "A test that does not run protects nothing, and the suite still looks green.",
      fix_suggestion: focuses ? "Remove .only." : "Fix the test, or skip it only under the condition that breaks it.",
      identity: focuses ? "only" : "skip",
    });
  });
};

export const checkSkippedTests: QualityCheck = ({ workspace }, files) =>
  compareSides(
    workspace,
    files.filter(({ path }) => isTestSource(path)),
    { before: skips, after: skips },
  );

function nameOf(match: RegExpExecArray): string {
  const name = match.slice(1).join("");
  return name || (/\bvoid (\w+)/.exec(match.input.slice(match.index, match.index + MAX_ANNOTATIONS_LENGTH))?.[1] ?? "");
}

async function testsIn(tree: Tree, paths: (string | undefined)[]): Promise<Map<string, string[]>> {
  const tests = new Map<string, string[]>();
  for await (const [{ path }, text] of tree.texts(paths.filter(isTestSource))) {
    const [groups, lineAt] = [groupsAround(text.split("\n")), lineCounter(text)];
    const fullName = (match: RegExpExecArray): string =>
      [...(groups[lineAt(match.index) - 1] ?? []), nameOf(match)].join(" > ");
    tests.set(path, [...text.matchAll(TEST)].map(fullName));
  }
  return tests;
}

function lineOfRemoval({ hunks, after }: FileChange): number {
  return (after && hunks.find((hunk) => hunk.old_lines > hunk.new_lines)?.new_start) || 1;
}

/** Only a change that leaves fewer tests than it found is reported, so renaming or moving them is quiet. */
export const checkDeletedTests: QualityCheck = async ({ workspace }, files) => {
  const before = await testsIn(
    workspace.base,
    files.map((file) => file.before?.path),
  );
  if (before.size === 0) return [];
  const after = await testsIn(
    workspace.head,
    files.map((file) => file.after?.path),
  );
  const remaining = [...after.values()].flat();
  if (remaining.length >= [...before.values()].flat().length) return [];

  const kept = new Set(remaining);
  return files.flatMap((file) => {
    const had = before.get(file.before?.path ?? "") ?? [];
    const gone = had.filter((name) => !kept.has(name));
    const lost = Math.min(gone.length, had.length - (after.get(file.path)?.length ?? 0));
    if (lost <= 0) return [];
    return qualityFinding("test-deleted", {
      category: "tests",
      file: file.path,
      line_start: lineOfRemoval(file),
      title: `${counted(lost, "test")} deleted`,
      explanation: `No longer tested here: ${listed(gone)}.`,
      fix_suggestion: "Keep each test, unless the behaviour that it checked is gone too.",
      identity: gone.join(),
    });
  });
};
