import { basename, dirname, join } from "node:path/posix";
import satisfies from "semver/functions/satisfies.js";
import validRange from "semver/ranges/valid.js";
import { upFrom } from "../../../git/paths.ts";
import type { Tree } from "../../../git/tree.ts";
import { type Dependency, SKIP } from "../../../languages/packages/dependency.ts";
import { ECOSYSTEMS } from "../../../languages/packages/ecosystems.ts";
import { formatFor } from "../../../languages/packages/formats.ts";
import { inventoryOf, projectOf } from "../../../languages/packages/inventory.ts";
import { comparePep440, isPep440 } from "../../../languages/python/packages/pep440.ts";
import { parseRequirement } from "../../../languages/python/packages/requirements.ts";

export type PackageKind = "node" | "python";

/** What one file asks for: the entries of each package, by its name. */
export type Pins = Map<string, Dependency[]>;

const LOCKFILE = {
  node: /^(package-lock\.json|npm-shrinkwrap\.json|yarn\.lock|pnpm-lock\.yaml|bun\.lockb?)$/,
  python: /^((uv|poetry|pdm|Pipfile)\.lock|pylock(\.[\w-]+)?\.toml)$/,
};
const SETUP_FILE = /^setup\.(py|cfg)$/;
const CLAUSE = /^(===?|!=|~=|[<>]=?|\^|~)?(.+?)(\.\*)?$/;

export function isLockfile(kind: PackageKind, path: string): boolean {
  return LOCKFILE[kind].test(basename(path));
}

/** The files that say which packages the project in `path` gets: its own, and those above it up to a lockfile. */
export function pinFiles(trees: Tree[], kind: PackageKind, path: string): { top: string; files: string[] } {
  const ecosystem = kind === "node" ? "npm" : "PyPI";
  const isOfKind = (file: string): boolean =>
    isLockfile(kind, file) ||
    formatFor(file)?.ecosystem === ecosystem ||
    (kind === "python" && SETUP_FILE.test(basename(file)));
  const all = [...new Set(trees.flatMap((tree) => [...tree.files.keys()].filter(isOfKind)))];
  const folders = upFrom(path);
  const top = folders.find((folder) => all.some((file) => isLockfile(kind, file) && dirname(file) === folder)) ?? ".";
  const near = folders.slice(0, folders.indexOf(top) + 1);
  // Tests often have a list of their own.
  const lists = kind === "python" ? ["test", "tests"].map((name) => join(path, name)) : [];
  return { top, files: all.filter((file) => [...near, ...lists].includes(projectOf(file))) };
}

/** These two are programs and free text, so whatever reads as a requirement with a version counts. */
function requirementsIn(text: string): Dependency[] {
  return text
    .split(/["'\n]|_requires?\s?=/)
    .flatMap((piece) => (piece.length < 200 && /[<>=~!]=\s?\d|[<>]\s?\d/.test(piece) && parseRequirement(piece)) || []);
}

/** Undefined for a file that cannot be understood. */
export async function pinsIn(tree: Tree, kind: PackageKind, file: string): Promise<Pins | undefined> {
  if (!tree.files.has(file)) return new Map();
  const read = SETUP_FILE.test(basename(file))
    ? requirementsIn((await tree.text(file)) ?? "")
    : formatFor(file) &&
      (await inventoryOf(tree)
        .read(file)
        .catch(() => undefined));
  if (!read) return undefined;
  const pins: Pins = new Map();
  for (const entry of read) {
    const name = kind === "python" ? ECOSYSTEMS.PyPI.normalize(entry.name) : entry.name;
    if (entry.skip !== SKIP.local) pins.set(name, [...(pins.get(name) ?? []), entry]);
  }
  return pins;
}

function meetsClause(version: string, clause: string): boolean {
  const [, operator = "==", bound = "", wildcard] = CLAUSE.exec(clause) ?? [];
  if (!isPep440(bound) || !isPep440(version)) return true;
  const [order, parts] = [
    comparePep440(bound.includes("+") ? version : version.replace(/\+.*/, ""), bound),
    bound.split("."),
  ];
  const shares = (length: number): boolean =>
    parts.slice(0, length).every((part, at) => Number(part) === Number.parseInt(version.split(".")[at] ?? "0", 10));
  const equals = wildcard ? shares(parts.length) : order === 0;
  const answers: Record<string, boolean> = {
    "!=": !equals,
    "<": order < 0,
    "<=": order <= 0,
    ">": order > 0,
    ">=": order >= 0,
    "~=": order >= 0 && shares(parts.length - 1),
    // These two are Poetry's.
    "~": order >= 0 && shares(2),
    "^": order >= 0 && shares(parts.findIndex((part) => part !== "0") + 1),
  };
  return answers[operator] ?? equals;
}

/** Whether `version` is one that the entry allows. One that names no version, such as a tag or a URL, allows any. */
export function allows(kind: PackageKind, { version: wanted }: Dependency, version: string): boolean {
  if (kind === "node") return !validRange(wanted) || satisfies(version, wanted, { includePrerelease: true });
  return wanted.split("||").some((choice) => choice.split(",").every((clause) => meetsClause(version, clause)));
}
