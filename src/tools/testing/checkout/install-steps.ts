import { basename, join } from "node:path/posix";
import { parse } from "smol-toml";
import { quote } from "../../../contracts/common/shell-quote.ts";
import { isWithin, upFrom } from "../../../git/paths.ts";
import { SUBMODULE_MODE, type Tree } from "../../../git/tree.ts";
import { readPackageJson } from "../../../languages/javascript/runners/package-json.ts";
import { includedLists } from "../../../languages/python/packages/included.ts";
import { roleOf } from "../../../languages/roles.ts";
import type { Ecosystem, Project } from "../../../languages/runners/runner.ts";

/** A shell command, and the folder that it runs in. */
export interface Step {
  folder: string;
  command: string;
  /** The interpreter for a virtual environment that it needs, in place of the one on the `PATH`. */
  python?: string;
}

export interface SetupPlan {
  /** Installs packages and does nothing else, so that its result can be cached by the lockfiles. */
  install?: Step;
  /** The rest of the project's `setup`, which may read any file and so runs in every checkout. */
  rest?: Step;
  /** The install is Sentinel's guess and not the project's word. */
  inferred: boolean;
}

const INSTALLS =
  /^(npm (ci|i|install)|(pnpm|bun) (i|install)|yarn( install|$| -)|corepack |(python[\d.]* -m |uv |\S*\/)?pip3? install|python[\d.]* -m venv|(\.|source) \S*activate|uv (sync|venv)|(poetry|pdm) (install|sync)|pipenv (install|sync)|go mod download)/;
const TEST_GROUP = /^(dev|develop|development|test|tests|testing)$/;
const TEST_REQUIREMENTS = /^(requirements([-_./](dev|develop|tests?|testing))?|(dev|tests?)[-_/]requirements)\.txt$/;
const SHAPES_INSTALL =
  /^(\.npmrc|\.yarnrc(\.yml)?|\.pnpmfile\.cjs|uv\.toml|\.python-version|.*\.(patch|prisma|tgz|whl))$/;

/** An install compiles these. */
export const NATIVE_SOURCE = /\.(c|cc|cpp|cxx|cu|h|hh|hpp|pyx|pxd|pxi|rs|f90|zig|gyp)$/;

const NODE_INSTALLS: [lockfile: string, command: string][] = [
  ["pnpm-lock.yaml", "pnpm install --frozen-lockfile"],
  ["package-lock.json", "npm ci"],
  ["npm-shrinkwrap.json", "npm ci"],
  ["yarn.lock", "yarn install --frozen-lockfile"],
  ["bun.lock", "bun install --frozen-lockfile"],
  ["bun.lockb", "bun install --frozen-lockfile"],
  ["pnpm-workspace.yaml", "pnpm install"],
];

async function nodeInstall(tree: Tree, path: string): Promise<Step | undefined> {
  for (const folder of upFrom(path)) {
    const manifest = readPackageJson(await tree.text(join(folder, "package.json")));
    const locked = NODE_INSTALLS.find(([lockfile]) => tree.files.has(join(folder, lockfile)));
    const isWorkspace = "workspaces" in manifest || tree.files.has(join(folder, "pnpm-workspace.yaml"));
    if (locked && (folder === path || isWorkspace)) return { folder, command: locked[1] };
    if (isWorkspace) return { folder, command: "npm install" };
  }
  const { uses } = readPackageJson(await tree.text(join(path, "package.json")));
  return uses.length > 0 ? { folder: path, command: "npm install" } : undefined;
}

interface PyProject {
  project?: { "optional-dependencies"?: object };
  "dependency-groups"?: object;
  tool?: { uv?: { workspace?: object; conflicts?: object } };
}

async function pyproject(tree: Tree, folder: string): Promise<PyProject> {
  try {
    return parse((await tree.text(join(folder, "pyproject.toml"))) ?? "");
  } catch {
    // The installer will name the fault.
    return { project: {} };
  }
}

/** The names of the packages that the user has, in lower case and with hyphens. */
type Present = Pick<Set<string>, "has">;

/** Whether the user installed this extra or group. The change may have added to it. */
function isInUse(requirements: unknown, present: Present | undefined): boolean {
  const names = [requirements].flat().flatMap((each) => (typeof each === "string" && /^[\w.-]+/.exec(each)?.[0]) || []);
  const found = names.filter((name) => present?.has(name.toLowerCase().replace(/[-_.]+/g, "-")));
  return found.length > 0 && found.length * 2 >= names.length;
}

async function pythonInstall(tree: Tree, path: string, present?: Present): Promise<Step> {
  const has = (name: string, folder = path): boolean => tree.files.has(join(folder, name));
  const own = await pyproject(tree, path);
  const isWanted = ([name, requirements]: [string, unknown]): boolean =>
    TEST_GROUP.test(name) || (/^\w[\w.-]*$/.test(name) && !own.tool?.uv?.conflicts && isInUse(requirements, present));
  const forTests = (table: object = {}): string[] =>
    Object.entries(table).flatMap((each) => (isWanted(each) ? each[0] : []));
  const [extras, groups] = [forTests(own.project?.["optional-dependencies"]), forTests(own["dependency-groups"])];
  const groupOptions = groups.map((name) => `--group ${name}`);
  const needPytest = "{ python3 -c 'import pytest' 2>/dev/null || uv pip install pytest; }";
  for (const folder of upFrom(path)) {
    const isWorkspace = Boolean((await pyproject(tree, folder)).tool?.uv?.workspace);
    if (!isWorkspace && !(folder === path && has("uv.lock"))) continue;
    const options = [has("uv.lock", folder) ? "--frozen" : "", isWorkspace ? "--all-packages" : "", ...groupOptions];
    const sync = ["uv sync", ...options, ...extras.map((name) => `--extra ${name}`)].filter(Boolean).join(" ");
    return { folder, command: `${sync} && ${needPytest}` };
  }
  if (has("poetry.lock")) return { folder: path, command: `poetry install && ${needPytest}` };
  if (has("pdm.lock")) return { folder: path, command: `pdm sync && ${needPytest}` };
  if (has("pylock.toml")) return { folder: path, command: `uv pip install -r pylock.toml && ${needPytest}` };
  if (has("Pipfile.lock")) return { folder: path, command: `pipenv sync --dev && ${needPytest}` };
  const prefix = path === "." ? "" : `${path}/`;
  const lists = [...tree.files.keys()]
    .filter((file) => file.startsWith(prefix) && TEST_REQUIREMENTS.test(file.slice(prefix.length)))
    .map((file) => `-r ${file.slice(prefix.length)}`);
  const wanted = own.project ? extras : ["dev", "test", "tests", "testing"];
  const self = own.project || has("setup.py") ? [`-e ${quote(wanted.length > 0 ? `.[${wanted}]` : ".")}`] : [];
  if (self.length + lists.length + groups.length === 0) {
    return { folder: path, command: `python3 -m venv --system-site-packages --without-pip .venv && ${needPytest}` };
  }
  return { folder: path, command: ["uv pip install pytest", ...self, ...lists, ...groupOptions].join(" ") };
}

/** The runner's, or for one that Sentinel does not know, that of the project's manifest. */
export function ecosystemOf(tree: Tree, { path, runner }: Project): Ecosystem | undefined {
  const has = (name: string): boolean => tree.files.has(join(path, name));
  const isPython = has("pyproject.toml") || has("requirements.txt");
  return runner.ecosystem ?? (has("package.json") ? "node" : isPython ? "python" : has("go.mod") ? "go" : undefined);
}

/** Parts a `setup` into the installs that it starts with, and the rest. */
export function splitSetup(setup = ""): { install: string; rest: string } {
  const parts = setup.trim().split(/((?<!\s)\s*&&\s*|\n)/);
  const isInstall = (step: string): boolean => INSTALLS.test(step) && !/[;|`]|\$\(|\\$/.test(step);
  const at = [...parts, "", ""].findIndex((part, index) => index % 2 === 0 && !isInstall(part));
  return { install: parts.slice(0, Math.max(0, at - 1)).join(""), rest: parts.slice(at).join("") };
}

/** The install that the commit's files call for, whatever its settings say. */
export async function inferredInstall(tree: Tree, project: Project, present?: Present): Promise<Step | undefined> {
  const [kind, { path }] = [ecosystemOf(tree, project), project];
  if (kind === "go") return { folder: path, command: "go mod download" };
  return kind && (kind === "node" ? nodeInstall(tree, path) : pythonInstall(tree, path, present));
}

export async function planSetup(tree: Tree, project: Project): Promise<SetupPlan> {
  const { setup } = project;
  if (setup === undefined) return { install: await inferredInstall(tree, project), inferred: true };
  const { install, rest } = splitSetup(setup.command);
  const step = (command: string): Step | undefined => (command ? { ...setup, command } : undefined);
  return { install: step(install), rest: step(rest), inferred: false };
}

/** The files whose contents decide what an install brings, with their blob ids. */
export async function installInputs(tree: Tree, { command }: Step): Promise<string[]> {
  // Yarn and pnpm copy a `file:` dependency.
  const copied: string[] = [];
  const manifests = /\b(yarn|pnpm|bun)\b/.test(command)
    ? [...tree.files.keys()].filter((path) => basename(path) === "package.json")
    : [];
  for await (const [{ path }, text] of tree.texts(manifests))
    for (const [, folder = ""] of text.matchAll(/"file:([^"]*[^"/])/g)) copied.push(join(path, "..", folder));
  const named = new Set(command.split(/[\s='"]+/).map((word) => basename(word)));
  const included = await includedLists(tree);
  const shapes = (path: string): boolean =>
    ["lockfile", "manifest"].includes(roleOf(path)) ||
    included.includes(path) ||
    SHAPES_INSTALL.test(basename(path)) ||
    NATIVE_SOURCE.test(path) ||
    named.has(basename(path));
  const submodules = [...tree.links.values()].filter(({ mode }) => mode === SUBMODULE_MODE);
  const files = [...tree.files.values()].filter(
    ({ path }) => shapes(path) || copied.some((folder) => isWithin(folder, path)),
  );
  return [...files, ...submodules].map(({ path, blob }) => `${blob} ${path}`);
}
