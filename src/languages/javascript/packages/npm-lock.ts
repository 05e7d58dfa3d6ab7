import { type Dependency, type DependencyFormat, SKIP } from "../../packages/dependency.ts";
import { npmOrigin, npmPackage } from "./package-json.ts";

interface Entry {
  name?: string;
  version?: string;
  resolved?: string;
  dev?: boolean;
  /** Nothing needs it, so no install keeps it. */
  extraneous?: boolean;
  link?: boolean;
}

interface NestedEntry extends Entry {
  dependencies?: Record<string, NestedEntry>;
}

const MODULES = "node_modules/";

function installed(name: string, key: string, entry: Entry): Dependency {
  return {
    ...npmPackage(entry.name ?? name, entry.version ?? ""),
    ...(entry.link ? { skip: SKIP.local } : npmOrigin(entry.resolved)),
    anchor: `"${key}": {`,
    development: entry.dev || entry.extraneous,
  };
}

function nested({ dependencies = {} }: NestedEntry): Dependency[] {
  return Object.entries(dependencies).flatMap(([name, entry]) => [installed(name, name, entry), ...nested(entry)]);
}

/** Versions 2 and 3 list `packages` by their folders; version 1 nests `dependencies`. */
export const npmLock: DependencyFormat = {
  ecosystem: "npm",
  path: /(^|\/)(package-lock|npm-shrinkwrap)\.json$/,
  kind: "lock",
  read({ text }) {
    const lock: NestedEntry & { lockfileVersion?: number; packages?: Record<string, Entry> } = JSON.parse(text);
    if (!lock.packages && Number(lock.lockfileVersion) > 3)
      throw new Error(`lockfileVersion ${lock.lockfileVersion} is not known`);
    if (!lock.packages) return nested(lock);
    return Object.entries(lock.packages)
      .filter(([folder]) => folder.includes(MODULES))
      .map(([folder, entry]) => installed(folder.slice(folder.lastIndexOf(MODULES) + MODULES.length), folder, entry));
  },
};
