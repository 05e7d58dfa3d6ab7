import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";

/** Each keeps `shims/` beside the folder of what it has installed, and answers `which NAME`. */
const MANAGERS = ["pyenv", "asdf", "mise", "rbenv", "nodenv", "goenv"];
const ANSWER_MS = 20_000;
const LARGEST_SCRIPT_BYTES = 64 * 1024;

/** The program that a shim would start. The shim itself works only beside the manager's own files and settings. */
export function behindShim(shim: string, name: string): string | undefined {
  const root = dirname(dirname(shim));
  const env = { ...process.env, PATH: [join(root, "bin"), process.env.PATH].join(delimiter) };
  for (const manager of MANAGERS) {
    const answer = spawnSync(manager, ["which", name], { env, encoding: "utf8", timeout: ANSWER_MS }).stdout?.trim();
    if (answer?.startsWith(`${root}/`)) return answer;
  }
  return undefined;
}

function isManaged(path: string): boolean {
  const root = /^(.*?)\/(versions|installs)\//.exec(path)?.[1];
  return root !== undefined && existsSync(join(root, "shims")) && existsSync(path);
}

/** A prefix can be a folder that holds much else, such as ~/.local. */
export function partsOf(prefix: string): string[] {
  return ["bin", "lib", "lib64", "include", "pyvenv.cfg"].map((part) => join(prefix, part));
}

/** What a program needs of the file system if a version manager installed it, and otherwise nothing. */
export function managedFiles(program: string): string[] {
  if (!isManaged(program)) return [];
  const script = statSync(program).size <= LARGEST_SCRIPT_BYTES ? readFileSync(program, "utf8") : "";
  const interpreter = /^#!(\S+)/.exec(script)?.[1] ?? "";
  const programs = [program, ...(isManaged(interpreter) ? [interpreter, realpathSync(interpreter)] : [])];
  const needs = programs
    .filter(isManaged)
    .flatMap((path) => (dirname(path).endsWith("/bin") ? partsOf(join(path, "../..")) : path));
  return [...new Set(needs)].filter((path) => existsSync(path));
}
