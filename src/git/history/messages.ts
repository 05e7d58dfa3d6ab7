const MERGE = /^Merge (pull request|branch|remote-tracking branch|tag) /;
const CONVENTIONAL = /^(\w+)(\([^)]*\))?!?: /;
const CONVENTIONAL_OTHERS = /^(build|chore|ci|docs?|feat|perf|refactor|style|tests?)$/i;
const FIX = /\b(fix(e[sd]|ing)?|bug(s|fix)?|hotfix|regression|crash(es)?|broken|incorrect(ly)?|wrong(ly)?)\b/i;
const COSMETIC =
  /\b(typos?|spelling|gramma\w+|wording|docs?|documentation|docstrings?|jsdoc|readme|changelog|comments?|ci|(es)?lint\w*|flake8|mypy|pyright|typing|type (hints?|annotations?))\b/i;

/** The subject; for a merge, the title of its pull request where the message has one. */
export function titleOf(message: string): string {
  const [subject = "", next] = message.split("\n").filter((line) => line.trim() !== "");
  return (MERGE.test(subject) && next && !/^(#|Conflicts:)/.test(next) ? next : subject).trim();
}

/** Whether a commit says that it repairs behaviour. Only its title counts: "Fixes #12" closes feature requests too. */
export function isFix(message: string): boolean {
  const title = titleOf(message);
  // Bringing a branch up to date is no fix, whatever that branch is called.
  if (/^Merge .* into \S*(fix|bug)/.test(title)) return false;
  return FIX.test(title) && !COSMETIC.test(title) && !CONVENTIONAL_OTHERS.test(CONVENTIONAL.exec(title)?.[1] ?? "");
}

/** What a revert names: commit ids, or the title of a commit. */
export function revertedBy(message: string): { ids: string[]; title?: string } {
  return {
    ids: [...message.matchAll(/\breverts commit ([0-9a-f]{7,64})\b/gi)].flatMap(([, id]) => id ?? []),
    title: /^revert:? "(.+)"/i.exec(titleOf(message))?.[1],
  };
}
