import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, readdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { ToolContext } from "../../change/workspace.ts";

/** Something that a test can depend on. Paths start at the repository root, and lines are those of the map's commit. */
export type MapNode =
  /** The module-level code of a source file; a file's bytes; a folder's list of names. */
  | [kind: "load" | "read" | "list", path: string]
  /** A call of the function that starts on `line`, which reached the statements on `lines`, or any if none are given. */
  | [kind: "run", path: string, line: number, lines?: number[]]
  /** Work that was done once for many tests, such as a shared fixture or filling a cache. */
  | [kind: "shared", name: string]
  /** Work that could not be recorded, such as another process's. */
  | [kind: "unseen"]
  | [kind: "test", id: string];

export interface RecordedTest {
  id: string;
  node: number;
  seconds: number;
  /** It failed or was skipped, so it may execute more than was seen. */
  partial?: true;
}

/** What each test used at one commit, as a graph. */
export interface TestMap {
  version: typeof MAP_VERSION;
  commit: string;
  nodes: MapNode[];
  /** For each node, the indexes of the nodes that it uses. */
  uses: number[][];
  tests: RecordedTest[];
}

type StoreContext = Pick<ToolContext, "workspace" | "environment">;

export const MAP_VERSION = 1;
const MAX_COMMITS_BACK = 5000;
export const MAPS_KEPT = 5;

// A commit id alone is the key, so the folder serves any clone, at any path.
const folderOf = ({ environment }: StoreContext): string =>
  environment.testMapDir ?? join(environment.cacheDir, "test-maps");

/** The stored maps of the change's history, newest commit first. */
async function storedMaps(context: StoreContext): Promise<string[]> {
  const { repo, head, base } = context.workspace;
  const folder = folderOf(context);
  if (!existsSync(folder)) return [];
  const names = new Set(await readdir(folder));
  const history = await repo.git(["rev-list", `--max-count=${MAX_COMMITS_BACK}`, head.commit, base.commit]);
  const wanted = history
    .toString()
    .split("\n")
    .map((commit) => `${commit}.json`);
  return wanted.filter((name) => names.has(name)).map((name) => join(folder, name));
}

function isWhole({ nodes, uses, tests }: TestMap): boolean {
  if (![nodes, uses, tests].every(Array.isArray) || uses.length !== nodes.length) return false;
  const isIndex = (index: number): boolean => Number.isInteger(index) && index in nodes;
  return (
    nodes.every((node) => Array.isArray(node) && (node[0] === "unseen" || typeof node[1] === "string")) &&
    uses.every((used) => Array.isArray(used) && used.every(isIndex)) &&
    tests.every((test) => typeof test?.id === "string" && isIndex(test.node) && Number.isFinite(test.seconds))
  );
}

/** The map of the nearest commit that has one. A damaged file, as an interrupted cache restore leaves, is passed over. */
export async function findMap(context: StoreContext): Promise<TestMap | undefined> {
  for (const file of await storedMaps(context)) {
    const map: TestMap | undefined = await readFile(file, "utf8")
      .then(JSON.parse)
      .catch(() => undefined);
    if (map?.version === MAP_VERSION && file.endsWith(`${map.commit}.json`) && isWhole(map)) return map;
  }
  return undefined;
}

/** Stores the map, drops the oldest ones of its history, and returns its path. */
export async function saveMap(context: StoreContext, map: TestMap): Promise<string> {
  const file = join(folderOf(context), `${map.commit}.json`);
  const draft = `${file}.${randomUUID()}`;
  await mkdir(folderOf(context), { recursive: true });
  await writeFile(draft, JSON.stringify(map));
  await rename(draft, file);
  for (const old of (await storedMaps(context)).slice(MAPS_KEPT)) await rm(old, { force: true });
  return file;
}
