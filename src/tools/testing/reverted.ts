import { isDeepStrictEqual } from "node:util";
import { testFileOf } from "../../contracts/testing/test-id.ts";
import { GitError } from "../../git/command.ts";
import type { FileChange } from "../../git/diff.ts";
import { historyGit, readLog } from "../../git/history/log.ts";
import { revertedBy } from "../../git/history/messages.ts";
import { roleOf } from "../../languages/roles.ts";
import { openWorkspace, type Workspace } from "../change/workspace.ts";
import { type TestChanges, testChanges } from "./touched.ts";

const MOST_REVERTS = 20;

/** What was done to each file, wherever in it. A changelog has often moved on since, so documents do not count. */
function editsIn(files: FileChange[]): unknown[] {
  return files
    .filter(({ path }) => roleOf(path) !== "docs")
    .map(({ path, kind, elided, before, after, hunks }) => [
      path,
      kind === "text" && !elided
        ? hunks.flatMap(({ patch }) => patch.split("\n")).filter((line) => /^[+-]/.test(line))
        : [before?.blob, after?.blob],
    ]);
}

/** The change that would undo a commit of the base's history. There is none if the clone lacks it or its parent. */
async function undoing({ repo, base }: Workspace, id: string): Promise<FileChange[] | undefined> {
  try {
    const [commit = "", parent = ""] = (await historyGit(repo, ["rev-parse", `${id}^{commit}`, `${id}^`])).split("\n");
    await historyGit(repo, ["merge-base", "--is-ancestor", commit, base.commit]);
    return await (await openWorkspace(repo, { base: commit, head: parent })).changes();
  } catch (error) {
    if (error instanceof GitError) return undefined;
    throw error;
  }
}

/** The change's commits that say which commit they revert, take back its code, and do nothing else. */
async function exactReverts(workspace: Workspace): Promise<TestChanges[]> {
  const { repo, base, head } = workspace;
  const search = ["--no-merges", "--regexp-ignore-case", "--grep=reverts commit", `--max-count=${MOST_REVERTS}`];
  const reverts: TestChanges[] = [];
  for (const { commit, parents, message } of await readLog(repo, [...search, head.commit, `^${base.commit}`])) {
    const [id] = revertedBy(message).ids;
    const wanted = id && (await undoing(workspace, id));
    if (!wanted || !parents[0] || wanted.every(({ path }) => ["test", "docs"].includes(roleOf(path)))) continue;
    const revert = await openWorkspace(repo, { base: parents[0], head: commit });
    if (isDeepStrictEqual(editsIn(await revert.changes()), editsIn(wanted))) reverts.push(await testChanges(revert));
  }
  return reverts;
}

/** Tells whether a test of the base goes because the commit that brought it is reverted. */
export async function revertedTests(
  workspace: Workspace,
  changes: TestChanges,
): Promise<(id: string) => Promise<boolean>> {
  const reverts = await exactReverts(workspace);
  return async (id) => {
    const isComputed = (await changes.sources(id))[0]?.length === 0;
    for (const revert of reverts.filter(({ files }) => files.get(testFileOf(id))?.removed.length)) {
      const [before = [], after = []] = await revert.sources(id);
      if (isComputed || before.length > after.length) return true;
    }
    return false;
  };
}
