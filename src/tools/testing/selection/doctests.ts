import type { Tree } from "../../../git/tree.ts";
import { resolverOf } from "../../../languages/index.ts";
import { isTestPath } from "../../../languages/roles.ts";
import type { Load } from "./implicit-loads.ts";

/** What the examples in a module's docstrings import, where the runner takes that module for a test. */
export async function doctestLoads(tree: Tree, tests: Iterable<string>): Promise<Load[]> {
  const modules = [...tests].filter((path) => path.endsWith(".py") && !isTestPath(path));
  const resolve = await resolverOf(tree);
  const loads: Load[] = [];
  for await (const [{ path }, text] of tree.texts(modules)) {
    for (const line of text.split("\n")) {
      const [prompt, keyword, first = "", ...rest] = line.trim().split(/[\s,(]+/);
      if (prompt !== ">>>" || (keyword !== "from" && keyword !== "import")) continue;
      const imports =
        keyword === "from"
          ? [{ specifier: first, names: rest.slice(1) }]
          : [first, ...rest].map((specifier) => ({ specifier, names: [] }));
      for (const used of imports.flatMap((imported) => resolve(path, imported))) loads.push([path, used]);
    }
  }
  return loads;
}
