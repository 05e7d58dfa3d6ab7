import type { Repair } from "../../contracts/proof/backtest.ts";
import { diffTrees, type FileChange } from "../../git/diff.ts";
import { historyGit, type PastCommit, readLog } from "../../git/history/log.ts";
import { isFix, revertedBy, titleOf } from "../../git/history/messages.ts";
import type { Repository } from "../../git/repository.ts";
import { readTree } from "../../git/tree.ts";
import { isSource } from "../../languages/names.ts";
import { roleOf } from "../../languages/roles.ts";

/** A fix that changes more is mostly something else, and blames too widely to be believed. */
const LARGEST_FIX = { files: 20, ranges: 200 };
const NO_BEHAVIOUR = /^\s*($|#(\s|$)|\/\/|\/\*|\*(\s|\/|$)|[(){}[\],;][\s(){}[\],;]*$)/;
const BLAMED_LINE = /^([0-9a-f]{40,64}) \d+ \d.*\n(?:[^\t\n].*\n)*\t([^\n]*)/gm;

/** Each commit of the range, with the mainline commit that brought it in. `mainline` is oldest first. */
function landings(mainline: PastCommit[], all: Map<string, PastCommit>): Map<string, PastCommit> {
  const landed = new Map<string, PastCommit>();
  for (const step of mainline) {
    const waiting = [step.commit];
    for (const commit of waiting) {
      if (landed.has(commit) || !all.has(commit)) continue;
      landed.set(commit, step);
      waiting.push(...(all.get(commit)?.parents ?? []));
    }
  }
  return landed;
}

/** The commits that a revert undoes: those that it names by id, or else the latest before it with that title. */
function undoneBy(revert: PastCommit, newestFirst: PastCommit[]): PastCommit[] {
  const { ids, title } = revertedBy(revert.message);
  if (ids.length === 0 && !title) return [];
  const named = newestFirst.filter(({ commit }) => ids.some((id) => commit.startsWith(id)));
  if (named.length > 0) return named;
  const hasTitle = ({ message }: PastCommit): boolean =>
    [titleOf(message), titleOf(message).replace(/ \(#\d+\)$/, "")].includes(title ?? "");
  return newestFirst
    .slice(newestFirst.indexOf(revert) + 1)
    .filter(hasTitle)
    .slice(0, 1);
}

async function blame(
  repo: Repository,
  { before, removed }: FileChange,
  range: string[],
  signal: AbortSignal,
): Promise<string[]> {
  const lines = removed.flatMap(({ start, end }) => ["-L", `${start},${end}`]);
  const args = ["blame", "--porcelain", "--first-parent", "-w", ...lines, ...range, "--", before?.path ?? ""];
  const blamed = [...(await historyGit(repo, args, signal)).matchAll(BLAMED_LINE)];
  return blamed.flatMap(([, commit = "", text = ""]) => (NO_BEHAVIOUR.test(text) ? [] : commit));
}

/** The commits that last wrote the lines of code which `fix` changes or removes. */
async function blamedBy(repo: Repository, fix: PastCommit, floor: string[], signal: AbortSignal): Promise<string[]> {
  const [parent] = fix.parents;
  const code = fix.files.filter((path) => roleOf(path) === "code");
  if (!parent || code.length === 0 || code.length > LARGEST_FIX.files) return [];
  const [base, head] = await Promise.all([readTree(repo, parent), readTree(repo, fix.commit)]);
  const changes = (await diffTrees(repo, base, head, { isSource, withPatches: false })).filter(
    ({ path, kind, removed }) =>
      code.includes(path) && kind === "text" && removed.length > 0 && removed.length <= LARGEST_FIX.ranges,
  );
  const blamed: string[] = [];
  for (const change of changes) blamed.push(...(await blame(repo, change, [parent, ...floor], signal)));
  return blamed;
}

/** For each of the mainline's commits, oldest first, the later ones that seem to have repaired it. */
export async function inferRepairs(
  repo: Repository,
  mainline: PastCommit[],
  signal: AbortSignal,
): Promise<Map<string, Repair[]>> {
  const repairs = new Map(mainline.map(({ commit }) => [commit, [] as Repair[]]));
  const note = (bad: string | undefined, kind: Repair["kind"], by: string | undefined): void => {
    const known = repairs.get(bad ?? "");
    if (by && by !== bad && !known?.some((repair) => repair.by === by)) known?.push({ kind, by });
  };
  const floor = mainline[0]?.parents.slice(0, 1).map((commit) => `^${commit}`) ?? [];
  const all = await readLog(repo, ["--topo-order", mainline.at(-1)?.commit ?? "", ...floor], signal);
  const landed = landings(mainline, new Map(all.map((each) => [each.commit, each])));

  for (const revert of all) {
    const by = landed.get(revert.commit)?.commit;
    for (const { commit } of undoneBy(revert, all)) note(landed.get(commit)?.commit, "revert", by);
  }
  // A fix often arrives inside a merge that does not call itself one, such as that of a release branch.
  // One whose parent is older than the range can blame nothing in it.
  for (const fix of all.filter(({ message, parents }) => isFix(message) && landed.has(parents[0] ?? ""))) {
    const by = landed.get(fix.commit)?.commit;
    for (const commit of await blamedBy(repo, fix, floor, signal)) note(landed.get(commit)?.commit, "fix", by);
  }
  return repairs;
}
