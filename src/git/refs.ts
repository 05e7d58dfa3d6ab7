import { InputError } from "../contracts/common/errors.ts";
import { GitError } from "./command.ts";
import { straightLine } from "./commits.ts";
import { oncePer } from "./once-per.ts";
import type { RefList, Repository } from "./repository.ts";

const DEEPEN = "This is a shallow clone: run `git fetch --unshallow`, or check out with `fetch-depth: 0`.";
const USUAL_DEFAULTS = ["main", "master", "trunk", "develop"];
/** Other forms, such as `@{upstream}`, can make git stop with a message of its own. */
const PLAIN_REF = /^\w[\w./~^-]*$/;

/** Git answers these questions with status 1 when there is no such thing. */
async function ask(repo: Repository, args: string[]): Promise<string | undefined> {
  try {
    return (await repo.git(args)).toString().trim();
  } catch (error) {
    if (error instanceof GitError && error.exitCode === 1) return undefined;
    throw error;
  }
}

export async function findCommit(repo: Repository, ref: string): Promise<string | undefined> {
  if (ref.startsWith("-")) throw new InputError(`"${ref}" is not a ref: a ref cannot start with "-".`);
  if (PLAIN_REF.test(ref) && !ref.includes("..")) {
    const { id, type } = await repo.objects.info(`${ref}^{commit}`);
    return type === "commit" ? id : undefined;
  }
  const commit = await ask(repo, ["rev-parse", "--verify", "--quiet", "--end-of-options", `${ref}^{commit}`]);
  // "^main" verifies too, and is answered with "^" and an id.
  return commit && /^[0-9a-f]+$/.test(commit) ? commit : undefined;
}

export async function resolveCommit(repo: Repository, ref: string): Promise<string> {
  const commit = await findCommit(repo, ref);
  if (commit) return commit;
  const remote = ref && (await findCommit(repo, `refs/remotes/origin/${ref}`));
  const hint = remote ? ` Did you mean origin/${ref}?` : repo.shallow ? ` ${DEEPEN}` : "";
  throw new InputError(`Unknown ref "${ref}": it names no commit in this repository.${hint}`);
}

export async function mergeBase(repo: Repository, base: string, head: string): Promise<string> {
  if (await straightLine(repo, base, head)) return base;
  const commit = await ask(repo, ["merge-base", base, head]);
  if (commit) return commit;
  const pair = `${base.slice(0, 10)} and ${head.slice(0, 10)}`;
  throw new InputError(repo.shallow ? `Cannot find where ${pair} part. ${DEEPEN}` : `${pair} share no history.`);
}

export async function isAncestor(repo: Repository, ancestor: string, commit: string): Promise<boolean> {
  return (await ask(repo, ["merge-base", "--is-ancestor", ancestor, commit])) !== undefined;
}

/** The checked-out branch; none when HEAD is detached. */
export async function currentBranch(repo: Repository): Promise<string | undefined> {
  const known = repo.refs?.current;
  if (known) return known === "HEAD" ? undefined : known;
  return ask(repo, ["symbolic-ref", "--quiet", "--short", "HEAD"]);
}

async function listRefs(repo: Repository): Promise<RefList> {
  const format = "--format=%(refname) %(symref)";
  const rows = (await repo.git(["for-each-ref", format, "refs/heads", "refs/remotes/origin"])).toString().split("\n");
  const refs = new Map(rows.filter(Boolean).map((row) => row.split(" ") as [string, string]));
  return { names: [...refs.keys()], remoteHead: refs.get("refs/remotes/origin/HEAD") };
}

/**
 * The default branch's name and ref. The remote's copy comes first: the local one may be stale, or hold the very
 * commits that are to be judged.
 */
export async function defaultBranch(repo: Repository): Promise<{ name: string; ref: string } | undefined> {
  const { names, remoteHead } = repo.refs ?? (await listRefs(repo));
  const declared = remoteHead?.replace("refs/remotes/origin/", "");
  for (const name of declared ? [declared] : USUAL_DEFAULTS) {
    const ref = [`refs/remotes/origin/${name}`, `refs/heads/${name}`].find((candidate) => names.includes(candidate));
    if (ref) return { name, ref };
  }
  // With no remote and one branch, that branch is the default whatever its name.
  const [only, ...others] = names;
  return only?.startsWith("refs/heads/") && others.length === 0 ? { name: only.slice(11), ref: only } : undefined;
}

const settingsOf = oncePer(async (repo: Repository): Promise<Map<string, string>> => {
  const rows = (await repo.git(["config", "-z", "--list"])).toString().split("\0");
  const pairs = rows.map((row) => row.split("\n"));
  return new Map(pairs.map(([key = "", ...lines]) => [key, lines.join("\n").trim()]));
});

/** `key` is spelled as git lists it: its first and last parts in lower case. */
export async function configValue(repo: Repository, key: string): Promise<string | undefined> {
  return (await settingsOf(repo)).get(key);
}

export function remoteUrl(repo: Repository): Promise<string | undefined> {
  return configValue(repo, "remote.origin.url");
}
