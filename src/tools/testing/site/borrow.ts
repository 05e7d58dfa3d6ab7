import {
  constants,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  realpathSync,
  symlinkSync,
} from "node:fs";
import { cp } from "node:fs/promises";
import { basename, dirname, join, relative, resolve } from "node:path";
import { nulSeparated } from "../../git/command.ts";
import type { Repository } from "../../git/repository.ts";
import { SUBMODULE_MODE, type Tree } from "../../git/tree.ts";
import { isWithin, upFrom } from "../paths.ts";

/** A folder that holds what a commit lacks: installed packages, build products, local settings. */
export interface Lender {
  root: string;
  /** Files and folders that git does not track, by their paths from `root`. */
  entries: string[];
  /** Only the user's own links are followed; one that a command made could lead to any file of the server. */
  followLinks?: boolean;
}

const MAX_COPIED_BYTES = 200 * 1024 * 1024;
const MAX_COPIED_FILES = 20_000;
const LEFTOVER =
  /^(\.git|__pycache__|.*\.pyc|\.\w+_cache|\.(tox|nox|cache|turbo|nx|next|gradle|terraform|parcel-cache|vite|vite-temp|vitest|nyc_output|hypothesis|idea|vscode|coverage.*|DS_Store)|coverage|htmlcov|.*\.(tsbuildinfo|log))$/;

/** A build would write through a link to one of these, into the lender's own. */
const REBUILT = /^(target|build|dist|out|bin|obj)$/;

export function isVirtualenv(folder: string): boolean {
  return existsSync(join(folder, "pyvenv.cfg"));
}

export async function usersFiles(repo: Repository): Promise<Lender> {
  const ignored = await repo.git(["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"]);
  const entries = nulSeparated(ignored).map((entry) => entry.replace(/\/$/, ""));
  for (const row of nulSeparated(await repo.git(["ls-files", "-z", "--stage"]))) {
    const path = row.slice(row.indexOf("\t") + 1);
    // A checkout leaves a submodule empty, and not everyone tells git to ignore their packages.
    if (row.startsWith(SUBMODULE_MODE)) entries.push(path);
    if (basename(path) === "package.json") entries.push(join(dirname(path), "node_modules"));
  }
  return { root: repo.root, entries: entries.filter((path) => existsSync(join(repo.root, path))), followLinks: true };
}

/** Found without git: a command of the change has run here, and could have written git's configuration. */
export function untrackedFiles(root: string, tree: Tree): Lender {
  const tracked = new Set([...tree.files.keys(), ...tree.links.keys()].flatMap(upFrom));
  const below = (folder: string): string[] =>
    readdirSync(join(root, folder), { withFileTypes: true }).flatMap((entry) => {
      const path = join(folder, entry.name);
      if (!tracked.has(path)) return [path];
      return entry.isDirectory() ? below(path) : [];
    });
  return { root, entries: below(".") };
}

function isSmall(path: string, room = { bytes: MAX_COPIED_BYTES, files: MAX_COPIED_FILES }): boolean {
  const stats = lstatSync(path);
  room.bytes -= stats.size;
  if (--room.files < 0 || room.bytes < 0) return false;
  return !stats.isDirectory() || readdirSync(path).every((name) => isSmall(join(path, name), room));
}

function copy(from: string, to: string): Promise<void> {
  const filter = (path: string): boolean => {
    const stats = lstatSync(path);
    return basename(path) !== ".git" && (stats.isFile() || stats.isDirectory() || stats.isSymbolicLink());
  };
  return cp(from, to, {
    recursive: true,
    force: false,
    verbatimSymlinks: true,
    mode: constants.COPYFILE_FICLONE,
    filter,
  });
}

/**
 * Makes a `node_modules` of links, one for each package, so that what tools write beside the packages stays in the
 * checkout. A link to a workspace package is turned to the checkout's copy of it.
 */
function linkPackages(lender: Lender, root: string, folder: string): void {
  mkdirSync(join(root, folder), { recursive: true });
  for (const entry of readdirSync(join(lender.root, folder), { withFileTypes: true })) {
    const path = join(folder, entry.name);
    const source = join(lender.root, path);
    if (entry.name.startsWith(".") && (LEFTOVER.test(entry.name) || entry.name === ".tmp")) continue;
    if (lstatSync(join(root, path), { throwIfNoEntry: false })) continue;
    if (entry.isDirectory() && /^(@|\.bin$)/.test(entry.name)) linkPackages(lender, root, path);
    else if (!entry.isSymbolicLink()) symlinkSync(source, join(root, path));
    else {
      const target = resolve(realpathSync(dirname(source)), readlinkSync(source));
      const inside = isWithin(lender.root, target);
      symlinkSync(inside ? join(root, relative(lender.root, target)) : target, join(root, path));
    }
  }
}

/** Whether `path` can be made without following a link of the commit's, which could lead anywhere. */
function isFree(root: string, path: string): boolean {
  const above = upFrom(dirname(path)).reverse();
  return above.every((folder) => lstatSync(join(root, folder), { throwIfNoEntry: false })?.isDirectory() ?? true);
}

/**
 * Gives the checkout at `root` what the lender has and it lacks. With `ownPackages`, `node_modules` is copied, for
 * commands that may write into it. Virtual environments stay where they are.
 */
export async function borrow(lender: Lender, root: string, { ownPackages }: { ownPackages: boolean }): Promise<void> {
  const entries = new Set(lender.entries);
  for (const path of entries) {
    const [from, to] = [join(lender.root, path), join(root, path)];
    const covered = upFrom(dirname(path)).some(
      (folder) => entries.has(folder) || isVirtualenv(join(lender.root, folder)),
    );
    if (covered || LEFTOVER.test(basename(path)) || !existsSync(from) || isVirtualenv(from) || !isFree(root, path))
      continue;
    // The folder for temporary files may itself lie in the repository.
    if (isWithin(from, root)) continue;
    const present = lstatSync(to, { throwIfNoEntry: false });
    if (present && !(present.isDirectory() && readdirSync(to).length === 0)) continue;
    mkdirSync(dirname(to), { recursive: true });
    const isPackages = basename(path) === "node_modules";
    const isLink = lstatSync(from).isSymbolicLink() && !lender.followLinks;
    if (isPackages && !isLink && !ownPackages) linkPackages(lender, root, path);
    else if (isPackages && !isLink) await copy(realpathSync(from), to);
    else if (present || isSmall(from)) await copy(from, to);
    else if (!REBUILT.test(basename(path))) symlinkSync(from, to);
  }
}
