import type { ChangeProfile } from "../../contracts/change/change-profile.ts";
import type { FileChange } from "../../git/diff.ts";
import type { Tree } from "../../git/tree.ts";
import { importGraph, reachable } from "../../languages/import-graph.ts";
import { roleOf } from "../../languages/roles.ts";
import type { ToolContext } from "./workspace.ts";

/** The product's other modules that import a changed one. Those of a deleted or moved file are found at the base. */
export async function blastRadius(context: ToolContext, changes: FileChange[]): Promise<ChangeProfile["blast_radius"]> {
  const { base, head } = context.workspace;
  const importable = changes.filter((change) => !["docs", "test"].includes(roleOf(change.path)));
  const edited = importable.flatMap(({ after }) => after?.path ?? []);
  const gone = importable.flatMap(({ before }) => (before && !head.files.has(before.path) ? before.path : []));
  const changed = new Set([...edited, ...gone]);

  const direct = new Set<string>();
  const all = new Set<string>();
  const sides: [Tree, string[]][] = [
    [head, edited],
    [base, gone],
  ];
  for (const [tree, starts] of sides) {
    if (starts.length === 0) continue;
    for (const [path, via = ""] of reachable((await importGraph(context, tree)).importers, starts)) {
      if (changed.has(path) || !head.files.has(path) || roleOf(path) !== "code") continue;
      all.add(path);
      if (changed.has(via)) direct.add(path);
    }
  }
  return {
    direct: [...direct].sort(),
    transitive: [...all].filter((path) => !direct.has(path)).sort(),
    count: all.size,
  };
}
