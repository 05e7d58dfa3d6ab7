import { existsSync } from "node:fs";
import { mkdir, readdir, rename, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { InputError } from "../../contracts/common/errors.ts";
import { GitError, runGit } from "../../git/command.ts";
import type { Gateway } from "../gateway.ts";
import { gitAccess } from "./credentials.ts";
import { folderNameOf } from "./location.ts";

const SIZE_CHECK_MS = 1000;
/** Git's own locks last for moments; one this old was left by a git that was killed. */
const STALE_LOCK_MS = 2000;

/** A bare copy of one repository, kept between runs. It holds no remote, hook or credential. */
export interface Mirror {
  dir: string;
  /** Brings every branch up to date. */
  update(): Promise<void>;
  /** Fetches a ref or commit that no branch holds. False when the remote will not give it. */
  fetch(wanted: string): Promise<boolean>;
  /** The branch that the remote's HEAD names. */
  remoteHead(): Promise<string | undefined>;
}

/** The data folder's lock keeps other processes out, so taking turns within this one is enough. */
const turns = new Map<string, Promise<unknown>>();

export function inTurn<Result>(dir: string, work: () => Promise<Result>): Promise<Result> {
  const turn = (turns.get(dir) ?? Promise.resolve()).then(work, work);
  turns.set(dir, turn);
  return turn;
}

async function filesIn(dir: string): Promise<{ path: string; size: number; age: number }[]> {
  // Git LFS content has a limit of its own.
  const names = (await readdir(dir, { recursive: true })).filter((name) => !name.startsWith("lfs/"));
  const files = names.map(async (name) => {
    // Git renames and removes files as it works.
    const stats = await stat(join(dir, name)).catch(() => undefined);
    return stats?.isFile() ? { path: join(dir, name), size: stats.size, age: Date.now() - stats.mtimeMs } : [];
  });
  return (await Promise.all(files)).flat();
}

async function create(dir: string, objectFormat: string): Promise<void> {
  const draft = `${dir}.new`;
  await rm(draft, { recursive: true, force: true });
  await mkdir(draft, { recursive: true });
  await runGit(["init", "--quiet", "--bare", "--template=", `--object-format=${objectFormat}`], { cwd: draft });
  await rename(draft, dir);
}

async function removeDebris(dir: string): Promise<void> {
  const debris = (await filesIn(dir)).filter(({ path, age }) => /\.lock$|\/tmp_\w+$/.test(path) && age > STALE_LOCK_MS);
  await Promise.all(debris.map(({ path }) => rm(path, { force: true })));
}

export function mirrorOf(gateway: Gateway, repo: { name: string; url: string }, signal: AbortSignal): Mirror {
  const { allows, limits } = gateway.config;
  const location = allows(repo.url);
  const dir = join(gateway.ownDir, "mirrors", `${folderNameOf(location)}.git`);

  async function remote(args: string[], refs: string[], limit?: AbortSignal): Promise<string> {
    // Given a path that is missing, git would try its neighbours, which the allow-list has not seen.
    if (location.protocol === "file" && !existsSync(location.url)) throw new InputError("repo.url does not exist.");
    const timeout = AbortSignal.timeout(limits.cloneSeconds * 1000);
    const env = await gitAccess(gateway, repo.name, location);
    const options = {
      cwd: existsSync(dir) ? dir : gateway.ownDir,
      env,
      signal: AbortSignal.any([signal, timeout, ...(limit ? [limit] : [])]),
    };
    try {
      return (await runGit([...args, "--", location.url, ...refs], options)).toString();
    } catch (error) {
      if (!timeout.aborted) throw error;
      throw new InputError(
        `Fetching took longer than the limit of ${limits.cloneSeconds} s (GW_CLONE_TIMEOUT_SECONDS).`,
      );
    }
  }

  async function fetchWithinSize(refspec: string): Promise<void> {
    const tooLarge = new AbortController();
    const measure = async (): Promise<void> => {
      const bytes = (await filesIn(dir)).reduce((sum, file) => sum + file.size, 0);
      if (bytes <= limits.cloneMegabytes * 1024 * 1024) return;
      const limit = `the limit of ${limits.cloneMegabytes} MB (GW_MAX_CLONE_MB)`;
      tooLarge.abort(new InputError(`The repository is larger than ${limit}.`));
    };
    const watch = setInterval(() => measure().catch(() => {}), SIZE_CHECK_MS);
    try {
      await removeDebris(dir);
      const options = ["--quiet", "--prune", "--no-tags", "--no-recurse-submodules", "--update-shallow"];
      await remote(["fetch", ...options], [refspec], tooLarge.signal);
      await measure();
      tooLarge.signal.throwIfAborted();
    } finally {
      clearInterval(watch);
      if (tooLarge.signal.aborted) await rm(dir, { recursive: true, force: true, maxRetries: 5 });
    }
  }

  async function update(): Promise<void> {
    if (!existsSync(dir)) {
      const heads = await remote(["ls-remote", "--heads"], []);
      await create(dir, /^[0-9a-f]{64}/.test(heads) ? "sha256" : "sha1");
    }
    await fetchWithinSize("+refs/heads/*:refs/heads/*");
  }

  return {
    dir,
    update: () => inTurn(dir, update),
    fetch: (wanted) =>
      inTurn(dir, () => fetchWithinSize(wanted)).then(
        () => true,
        (error) => (error instanceof GitError ? false : Promise.reject(error)),
      ),
    remoteHead: async () =>
      /^ref: refs\/heads\/(.+)\tHEAD$/m.exec(await remote(["ls-remote", "--symref"], ["HEAD"]))?.[1],
  };
}
