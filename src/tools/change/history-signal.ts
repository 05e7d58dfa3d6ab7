import { dirname } from "node:path/posix";
import { blobCache } from "../../analysis/blob-cache.ts";
import type { ChangedFile } from "../../contracts/change/change-profile.ts";
import type { HistorySignal } from "../../contracts/change/history-signal.ts";
import { GitError } from "../../git/command.ts";
import { type PastCommit, readMainline } from "../../git/history/log.ts";
import { isFix } from "../../git/history/messages.ts";
import { oncePer } from "../../git/once-per.ts";
import type { ToolContext, Workspace } from "./workspace.ts";

export const HISTORY_COMMITS = 500;
/** A commit that touches more is a sweep, such as a reformatting, and says nothing about any one file. */
const SWEEP_FILES = 50;
const COMPANION = { together: 5, share: 0.7 };
const MOST_LISTED = 5;

interface Touch {
  fix: boolean;
  files: string[];
}

const toTouch = ({ message, files }: PastCommit): Touch => ({
  fix: isFix(message),
  files: files.length > SWEEP_FILES ? [] : files,
});

const pastOf = oncePer(
  async ({ repo, base }: Workspace, { environment, signal }: ToolContext, known?: PastCommit[]): Promise<Touch[]> => {
    if (known) return known.slice(0, HISTORY_COMMITS).map(toTouch);
    if (base.commit === repo.emptyTree) return [];
    const cache = blobCache<Touch[]>(environment.cacheDir, "history");
    const cached = cache.get(base.commit);
    if (cached) return cached;
    const commits = await readMainline(repo, base.commit, HISTORY_COMMITS, signal);
    // Where a shallow clone ends, a commit seems to add every file; and a deeper clone will know more.
    if (repo.shallow) return commits.filter(({ parents }) => parents.length > 0).map(toTouch);
    cache.set(base.commit, commits.map(toTouch));
    return commits.map(toTouch);
  },
);

/** For a caller that has read the base and the commits before it already, newest first. */
export async function providePast(context: ToolContext, commits: PastCommit[]): Promise<void> {
  await pastOf(context.workspace, context, commits);
}

function entropy(amounts: number[]): number {
  const total = amounts.reduce((sum, amount) => sum + amount, 0);
  return amounts.reduce((bits, amount) => (amount > 0 ? bits + (amount / total) * Math.log2(total / amount) : bits), 0);
}

function companionsOf(path: string, touches: Touch[]): HistorySignal["missing_companions"] {
  const counts = new Map<string, number>();
  for (const { files } of touches) for (const other of files) counts.set(other, (counts.get(other) ?? 0) + 1);
  return [...counts]
    .filter(([, together]) => together >= Math.max(COMPANION.together, COMPANION.share * touches.length))
    .map(([other, together]) => ({ path: other, usually_with: path, together, changes: touches.length }));
}

/** Reads only the base and the commits before it. Nothing, when there are none or a partial clone lacks their trees. */
export async function historySignal(context: ToolContext, files: ChangedFile[]): Promise<HistorySignal | undefined> {
  const past = await pastOf(context.workspace, context).catch((error: unknown) => {
    if (error instanceof GitError) return [];
    throw error;
  });
  if (past.length === 0) return undefined;

  const code = files.filter(({ role }) => role === "code");
  const byOldPath = new Map(code.map(({ path, old_path }) => [old_path ?? path, { path, touches: [] as Touch[] }]));
  for (const touch of past) for (const path of touch.files) byOldPath.get(path)?.touches.push(touch);
  const histories = [...byOldPath.values()];
  const touching = [...new Set(histories.flatMap(({ touches }) => touches))];
  const fixesIn = (touches: Touch[]): number => touches.filter(({ fix }) => fix).length;

  const accounted = new Set(files.map(({ path }) => path));
  const missing = histories
    .flatMap(({ path, touches }) => companionsOf(path, touches))
    .sort((a, b) => b.together / b.changes - a.together / a.changes)
    .filter(({ path }) => context.workspace.head.files.has(path) && !accounted.has(path) && accounted.add(path));

  return {
    commits_read: past.length,
    churn: touching.length,
    past_fixes: fixesIn(touching),
    folders: new Set(code.map(({ path }) => dirname(path))).size,
    scatter: Math.round(entropy(code.map((file) => file.loc_added + file.loc_removed)) * 100) / 100,
    hotspots: histories
      .map(({ path, touches }) => ({ path, changes: touches.length, fixes: fixesIn(touches) }))
      .filter(({ fixes }) => fixes > 0)
      .sort((a, b) => b.fixes - a.fixes)
      .slice(0, MOST_LISTED),
    missing_companions: missing.slice(0, MOST_LISTED),
  };
}
