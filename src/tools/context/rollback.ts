import { isAncestor } from "../../git/refs.ts";
import type { Repository } from "../../git/repository.ts";

/** A rollback leads from `running` back to an ancestor that the environment has run. */
export async function isRollback(
  repo: Repository,
  { running, head }: { running: string; head: string },
  hasRun: (commit: string) => Promise<boolean>,
): Promise<boolean> {
  return running !== head && running !== repo.emptyTree && (await hasRun(head)) && isAncestor(repo, head, running);
}
