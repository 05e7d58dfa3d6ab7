import type { Charter } from "../../contracts/campaigns/charter.ts";
import { readPack, savePack } from "../../db/campaigns/campaigns.ts";
import { oncePer } from "../../git/once-per.ts";
import type { Repository } from "../../git/repository.ts";
import { openWorkspace, type ToolContext, type Workspace } from "../../tools/change/workspace.ts";
import type { TaskContext } from "./ports.ts";

export const MAX_PACK_BYTES = 16 * 1024 * 1024;
const COMMITTER = { name: "Sentinel", email: "sentinel@localhost" };

/** The commit that a candidate is a change to. */
export function baseOf({ criterion, baseline }: Charter): string {
  return criterion.kind === "repair" ? criterion.base : baseline;
}

export function rotationNotice({ criterion }: Charter): string | undefined {
  if (criterion.kind !== "repair" || criterion.leaks.length === 0) return undefined;
  const leaks = criterion.leaks.join("; ");
  return `The key must be rotated: the commits that this one replaces still hold it, in every clone. ${leaks}.`;
}

const workspacesOf = oncePer((_: Repository) => new Map<string, Promise<Workspace>>());

/** What the gate's tools need to look at `base..head`. A range is read and scanned once in a task. */
export async function contextOf(context: TaskContext, base: string, head: string): Promise<ToolContext> {
  const { repo, conditions, environment, signal } = context;
  const [opened, range] = [workspacesOf(repo), `${base}..${head}`];
  const workspace = opened.get(range) ?? openWorkspace(repo, { base, head });
  opened.set(range, workspace);
  const event = { ...conditions.event, change: { ...conditions.event.change, head_sha: head } };
  return { workspace: await workspace, event, inputs: conditions.inputs, environment, signal };
}

/**
 * One commit that holds `tree`, whatever history the agent made. After a leak it stands on the base, so that none of
 * its ancestors holds the key, and keeps the change's author, who therefore still cannot approve it.
 */
export async function pinTree({ repo, board: { charter } }: TaskContext, tree: string, title: string): Promise<string> {
  const notice = rotationNotice(charter);
  const parent = notice ? baseOf(charter) : charter.baseline;
  const written = notice && (await repo.git(["log", "-1", "--format=%an%x00%ae%x00", charter.baseline])).toString();
  const [name, email] = written?.split("\0") ?? [];
  const env = {
    ...{ GIT_AUTHOR_NAME: name || COMMITTER.name, GIT_AUTHOR_EMAIL: email || COMMITTER.email },
    ...{ GIT_COMMITTER_NAME: COMMITTER.name, GIT_COMMITTER_EMAIL: COMMITTER.email },
  };
  const input = `${[title, notice ?? []].flat().join("\n\n")}\n`;
  const parents = parent === repo.emptyTree ? [] : ["-p", parent];
  return (await repo.scratchGit(["commit-tree", ...parents, tree], { env, input })).toString().trim();
}

export async function unpack({ repo }: TaskContext, pack: Buffer): Promise<void> {
  await repo.scratchGit(["unpack-objects", "-q", "--strict"], { input: pack });
}

/** Stores what the repository lacks of a pinned commit, for whichever worker needs it next. */
export async function keepCommit({ db, id, repo, board: { charter } }: TaskContext, commit: string): Promise<void> {
  const known = [charter.baseline, baseOf(charter)].map((each) => `^${each}^{tree}`);
  const objects = await repo.scratchGit(["rev-list", "--objects", "--no-object-names", `${commit}^{tree}`, ...known]);
  const pack = await repo.scratchGit(["pack-objects", "-q", "--stdout"], { input: `${commit}\n${objects}` });
  await savePack(db, id, commit, pack);
}

export async function restoreCommit(context: TaskContext, commit: string): Promise<string> {
  await unpack(context, await readPack(context.db, context.id, commit));
  return commit;
}
