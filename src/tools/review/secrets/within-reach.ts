import { existsSync } from "node:fs";
import { readdir, readFile, stat } from "node:fs/promises";
import { basename, join } from "node:path";
import { nulSeparated } from "../../../git/command.ts";
import { SUBMODULE_MODE } from "../../../git/tree.ts";
import type { Workspace } from "../../change/workspace.ts";
import { roleOfName } from "./names.ts";
import { isPlaceholder, looksRandom, readsAsWords } from "./randomness.ts";
import { type Secret, secretsIn, secretsOfBlob } from "./scan.ts";
import { fitsRole, isLookalike } from "./values.ts";

// The secrets that a test can read, and so print, although the change did not touch them.

export type KnownSecret = Pick<Secret, "value" | "invalid">;

/** Of the commit, and again of the files beside it. Keys live in small files, so those come first. */
const MOST_BYTES = 32 * 1024 * 1024;
const MOST_LOCAL_PATHS = 5000;
const PACKAGES = /^(\.git|node_modules|site-packages|__pycache__|\.\w+_cache)$/;
const VARIABLES_FILE = /(^|\.)env(rc)?($|[.-])/;
const ASSIGNMENT = /^[ \t]*(?:export )?([\w.-]+)[ \t]?=[ \t]?(?:"([^"\n]*)"|'([^'\n]*)'|(\S*))/gm;

/** A real variable holds no example, so its name counts for more than it does in code: a weak password is one too. */
export function secretsOfVariable(name: string, value: string): KnownSecret[] {
  const found: KnownSecret[] = secretsOfBlob(Buffer.from(`${name}=${value}`));
  if (!roleOfName(name) || value.length < 8 || /^\d{1,15}$/.test(value)) return found;
  const isWord = /^[A-Za-z_ -]+$/.test(value) && readsAsWords(value);
  const harmless = isWord || isLookalike(value) || isPlaceholder(value) || (value.includes("/") && existsSync(value));
  return harmless ? found : [...found, { value, invalid: false }];
}

function secretsOfLocalFile(path: string, bytes: Buffer): KnownSecret[] {
  const assignments = VARIABLES_FILE.test(basename(path))
    ? [
        ...bytes
          .toString()
          .replace(/^\uFEFF/, "")
          .matchAll(ASSIGNMENT),
      ]
    : [];
  const variables = assignments.flatMap(([, name = "", ...spellings]) => {
    const value = spellings.join("");
    return fitsRole(value, "key") ? { value, invalid: false } : secretsOfVariable(name, value);
  });
  // A file may be nothing but the key, as a mounted secret is.
  const whole = bytes.length <= 512 ? bytes.toString().trim() : "";
  const isKey = /^\S{16,}$/.test(whole) && looksRandom(whole) && !isLookalike(whole);
  return [...secretsOfBlob(bytes), ...variables, ...(isKey ? [{ value: whole, invalid: false }] : [])];
}

/** Every file that `output` names, and the others as far as the budget goes. */
function chosen<File extends { path: string; size: number }>(files: File[], output: string): File[] {
  const words = new Set(output.split(/[^\p{L}\p{N}_.@+-]+/u));
  let left = MOST_BYTES;
  return files
    .toSorted((a, b) => a.size - b.size)
    .filter(({ path, size }) => {
      left -= size;
      return left >= 0 || (words.has(basename(path)) && size <= MOST_BYTES);
    });
}

/** A failure names the test, and seldom the settings that it imported, so the rest of the commit is read too. */
export async function committedSecrets(workspace: Workspace, output: string): Promise<KnownSecret[]> {
  return [...(await secretsIn(workspace, chosen([...workspace.head.files.values()], output))).values()].flat();
}

/** Ignored files and submodules, the shallow ones first. What cannot be read is no use to a test either. */
async function localFiles({ repo, head }: Workspace): Promise<{ path: string; size: number }[]> {
  const ignored = await repo.git(["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"]);
  const submodules = [...head.links.values()].flatMap(({ path, mode }) => (mode === SUBMODULE_MODE ? path : []));
  const paths = [...nulSeparated(ignored), ...submodules].map((path) => join(repo.root, path));
  const [files, most] = [[] as { path: string; size: number }[], paths.length + MOST_LOCAL_PATHS];
  for (const path of paths) {
    const facts = await stat(path).catch(() => undefined);
    if (facts?.isFile()) files.push({ path, size: facts.size });
    if (!facts?.isDirectory() || PACKAGES.test(basename(path))) continue;
    const names = await readdir(path).catch(() => []);
    // A folder of uploads must not crowd out the settings beside it.
    const room = Math.min(most - paths.length, MOST_LOCAL_PATHS / 10);
    paths.push(...names.slice(0, room).map((name) => join(path, name)));
  }
  return files;
}

/** For tests that run as the user, who has variables and files that no commit holds. */
export async function usersSecrets(workspace: Workspace, output: string): Promise<KnownSecret[]> {
  const found = Object.entries(process.env).map(([name, value = ""]) => secretsOfVariable(name, value));
  for (const { path } of workspace.repo.bare ? [] : chosen(await localFiles(workspace), output)) {
    found.push(secretsOfLocalFile(path, await readFile(path).catch(() => Buffer.alloc(0))));
  }
  return found.flat();
}
