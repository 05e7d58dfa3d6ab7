import { append } from "../../../git/folders.ts";
import type { MapNode, RecordedTest, TestMap } from "../learn/test-map.ts";
import type { Edit } from "./edits.ts";

/** Answers which recorded tests depend on a part of the repository. */
export class MapIndex {
  readonly #map: TestMap;
  readonly #users: number[][];
  readonly #byPlace = new Map<string, number[]>();

  constructor(map: TestMap) {
    this.#map = map;
    this.#users = map.nodes.map(() => []);
    map.nodes.forEach(([kind, path = ""], node) => {
      append(this.#byPlace, `${kind} ${path}`, node);
      for (const used of map.uses[node] ?? []) this.#users[used]?.push(node);
    });
  }

  nodes(kind: MapNode[0], path = ""): number[] {
    return this.#byPlace.get(`${kind} ${path}`) ?? [];
  }

  /** Every node of a source file: a function depends on the module-level code around it. */
  module(path: string): number[] {
    return [...this.nodes("load", path), ...this.nodes("run", path)];
  }

  calls(path: string, { functionLine, lines: range }: Edit): number[] {
    return this.nodes("run", path).filter((node) => {
      const [, , line, lines] = this.#map.nodes[node] as Extract<MapNode, ["run", ...unknown[]]>;
      if (!range) return line === functionLine;
      const inRange = (at: number): boolean => at >= range.from && at <= range.to;
      return lines ? lines.some(inRange) : line === functionLine || inRange(line);
    });
  }

  /** The tests that use any of the nodes, directly or not, each with the label of the nearest. */
  testsUsing(labelled: Iterable<[node: number, label: string]>): Map<RecordedTest, string> {
    const found = new Map<number, string>();
    for (const [node, label] of labelled) if (!found.has(node)) found.set(node, label);
    for (const [node, label] of found) {
      const [kind, path] = this.#map.nodes[node] ?? [];
      for (const user of this.#users[node] ?? []) if (!found.has(user)) found.set(user, label);
      if (kind === "load") for (const user of this.nodes("run", path)) if (!found.has(user)) found.set(user, label);
    }
    const tests = this.#map.tests.filter(({ node }) => found.has(node));
    return new Map(tests.map((test) => [test, found.get(test.node) ?? ""]));
  }
}
