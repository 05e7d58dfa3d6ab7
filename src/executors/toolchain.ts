import { execFile } from "node:child_process";
import { existsSync, realpathSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { promisify } from "node:util";
import { behindShim, managedFiles, partsOf } from "./version-managers.ts";

/** The server's languages and package managers, wherever they are installed. */
export interface Toolchain {
  /** The real path of each program, by its name. */
  programs: Map<string, string>;
  /** What those programs need of the file system, outside the system's own folders. */
  needs: string[];
}

const PACKAGE_MANAGERS = ["npm", "npx", "corepack", "pnpm", "yarn", "bun", "uv", "uvx", "poetry", "pipenv", "pdm"];
const PYTHON_PLACES = "import sys; print(sys.executable, sys.prefix, sys.base_prefix, sep='\\n')";

export function findProgram(name: string): string | undefined {
  for (const folder of (process.env.PATH ?? "").split(delimiter).filter(Boolean)) {
    const path = join(folder, name);
    const program = path.includes("/shims/") && existsSync(path) ? behindShim(path, name) : path;
    if (program && existsSync(program)) return realpathSync(program);
  }
  return undefined;
}

async function ask(program: string, ...args: string[]): Promise<string[]> {
  const { stdout } = await promisify(execFile)(program, args).catch(() => ({ stdout: "" }));
  return stdout.split("\n").filter(Boolean);
}

/** A program's npm package or virtual environment, or else the one file. */
function homeOf(program: string): string {
  const above = dirname(dirname(program));
  if (existsSync(join(above, "pyvenv.cfg"))) return above;
  return /^.*\/node_modules\/(@[^/]+\/)?[^/]+/.exec(program)?.[0] ?? program;
}

export async function findToolchain(): Promise<Toolchain> {
  const [[python, ...prefixes], [goRoot]] = await Promise.all([
    ask("python3", "-c", PYTHON_PLACES),
    ask("go", "env", "GOROOT"),
  ]);
  const programs = new Map([["node", process.execPath]]);
  for (const name of PACKAGE_MANAGERS) {
    const path = findProgram(name);
    if (path) programs.set(name, path);
  }
  const needs = [...programs].flatMap(([name, path]) => [homeOf(path), ...(name === "node" ? [] : managedFiles(path))]);
  if (python) programs.set("python3", python).set("python", python);
  if (goRoot) programs.set("go", join(goRoot, "bin/go"));
  const parts = prefixes.flatMap(partsOf);
  return {
    programs,
    needs: [...needs, ...parts, join(process.execPath, "../../include/node"), ...(goRoot ? [goRoot] : [])],
  };
}
