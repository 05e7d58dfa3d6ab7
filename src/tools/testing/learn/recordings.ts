import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { append } from "../../../git/folders.ts";
import type { MapNode } from "./test-map.ts";

/** Joins what many processes recorded into one graph. */
export class Graph {
  readonly nodes: MapNode[] = [];
  readonly uses: Set<number>[] = [];
  readonly #numbers = new Map<string, number>();

  numberOf(node: MapNode): number {
    const key = JSON.stringify(node);
    if (!this.#numbers.has(key)) {
      this.#numbers.set(key, this.nodes.push(node) - 1);
      this.uses.push(new Set());
    }
    return this.#numbers.get(key) as number;
  }

  link(user: number, used: Iterable<number>): void {
    for (const node of used) this.uses[user]?.add(node);
  }
}

type PythonRow = [node: MapNode, probes: number[], uses: MapNode[]];
type NodeRow = [parent: string] | [part: number, probe: number] | [part: number, ...node: MapNode];

interface Process {
  parent: string;
  /** What ran in the process itself, and then in each of its test contexts. */
  parts: Map<number, MapNode[]>;
}

async function* recordings<Row>(folder: string, ending: string): AsyncGenerator<[name: string, rows: Row[]]> {
  for (const name of (await readdir(folder)).filter((file) => file.endsWith(ending))) {
    const lines = (await readFile(join(folder, name), "utf8")).split("\n");
    // The last line is empty, or was cut off when its process was ended.
    yield [name, lines.slice(0, -1).map((line) => JSON.parse(line))];
  }
}

/** One node for the probes of each function: tests that take the same way through it then share that node. */
function probedNodes(graph: Graph, probes: MapNode[][]): (hits: number[]) => number[] {
  const functions = probes.map(([node]) => (node?.[0] === "run" ? `${node[1]}:${node[2]}` : ""));
  const known = new Map<string, number[]>();
  const nodesOf = (group: number[]): number[] => {
    const nodes = group.flatMap((probe) => probes[probe] ?? []);
    const [first] = nodes;
    if (first?.[0] !== "run") return nodes.map((node) => graph.numberOf(node));
    const lines = nodes.flatMap((node) => (node[0] === "run" ? (node[3] ?? []) : []));
    return [graph.numberOf(["run", first[1], first[2], lines])];
  };
  return (hits) => {
    const groups = new Map<string | undefined, number[]>();
    for (const probe of hits) append(groups, functions[probe], probe);
    return [...groups.values()].flatMap((group) => {
      const key = group.join();
      if (!known.has(key)) known.set(key, nodesOf(group));
      return known.get(key) ?? [];
    });
  };
}

export async function addPythonRecordings(graph: Graph, folder: string, probes: MapNode[][]): Promise<void> {
  const nodesHit = probedNodes(graph, probes);
  for await (const [, rows] of recordings<PythonRow>(folder, ".python")) {
    // Shared work is written last: without it, the tests of a process that died would seem to use too little.
    if (rows.at(-1)?.[0].join() !== "shared,session") continue;
    for (const [node, hits, used] of rows) {
      graph.link(graph.numberOf(node), [...nodesHit(hits), ...used.map((other) => graph.numberOf(other))]);
    }
  }
}

export async function addNodeRecordings(
  graph: Graph,
  folder: string,
  probes: MapNode[][],
  testFiles: ReadonlySet<string>,
): Promise<void> {
  const processes = new Map<string, Process>();
  for await (const [name, [first, ...rows]] of recordings<NodeRow>(folder, ".node")) {
    const parts = new Map<number, MapNode[]>();
    for (const [part, ...rest] of rows) {
      const nodes = typeof rest[0] === "number" ? (probes[rest[0]] ?? []) : [rest as MapNode];
      for (const node of nodes) append(parts, Number(part), node);
    }
    processes.set(name, { parent: String(first?.[0]), parts });
  }

  // The runner's own processes load configuration and global setup for every test; they also read every file.
  const around = (process: Process | undefined): MapNode[] => {
    const own = process?.parts.get(0) ?? [];
    const loaded = new Set(own.flatMap(([kind, path]) => (kind === "load" ? path : [])));
    const ran = own.filter(([kind, path = ""]) => kind === "run" || loaded.has(path));
    return process ? [...ran, ...around(processes.get(process.parent))] : [];
  };
  for (const process of processes.values()) {
    for (const nodes of process.parts.values()) {
      const tests = nodes.flatMap(([kind, path = ""]) => (kind === "load" && testFiles.has(path) ? path : []));
      const used = tests.length > 0 ? [...nodes, ...around(process)].map((node) => graph.numberOf(node)) : [];
      for (const test of tests) graph.link(graph.numberOf(["test", test]), used);
    }
  }
}
