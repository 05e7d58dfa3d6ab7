import type { Environment } from "../../config/environment.ts";
import type { DeliveryEvent } from "../../contracts/change/event.ts";
import type { RunInputs } from "../../contracts/decision/run-document.ts";
import { diffTrees, type FileChange } from "../../git/diff.ts";
import type { Repository } from "../../git/repository.ts";
import { readTree, type Tree } from "../../git/tree.ts";
import { isSource } from "../../languages/names.ts";

/** One change in one repository. It lives beside the graph's state, which holds no file contents. */
export interface Workspace {
  repo: Repository;
  base: Tree;
  head: Tree;
  /** The head is a snapshot of the working tree, not a commit of the repository. */
  uncommitted: boolean;
  changes(): Promise<FileChange[]>;
}

/** What every tool is handed. */
export interface ToolContext {
  workspace: Workspace;
  event: DeliveryEvent;
  inputs: RunInputs;
  environment: Environment;
  /** Aborts when the stage times out or the run is stopped. */
  signal: AbortSignal;
}

export interface Commits {
  /** A full commit id, or `repo.emptyTree`. */
  base: string;
  head: string;
  uncommitted?: boolean;
  /** Off for an audit. */
  withPatches?: boolean;
}

export async function openWorkspace(repo: Repository, commits: Commits): Promise<Workspace> {
  const [base, head] = await Promise.all([readTree(repo, commits.base), readTree(repo, commits.head)]);
  let changes: Promise<FileChange[]> | undefined;
  return {
    repo,
    base,
    head,
    uncommitted: commits.uncommitted ?? false,
    changes: () => (changes ??= diffTrees(repo, base, head, { isSource, withPatches: commits.withPatches })),
  };
}
