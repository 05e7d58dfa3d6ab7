import type { DependencyFormat } from "../../packages/dependency.ts";
import { parseToml } from "../../packages/toml.ts";
import { fromTable, type WantedTable } from "./pyproject.ts";

type Sources = { name: string; url: string }[];

export const pipfile: DependencyFormat = {
  ecosystem: "PyPI",
  path: /(^|\/)Pipfile$/,
  kind: "manifest",
  async read({ text }) {
    const file = await parseToml<{ source?: Sources; packages?: WantedTable; "dev-packages"?: WantedTable }>(text);
    return [...fromTable(file.packages, false, file.source), ...fromTable(file["dev-packages"], true, file.source)];
  },
};

export const pipfileLock: DependencyFormat = {
  ecosystem: "PyPI",
  path: /(^|\/)Pipfile\.lock$/,
  kind: "lock",
  read({ text }) {
    const { _meta: meta, ...categories } = JSON.parse(text);
    return Object.entries<WantedTable>(categories)
      .flatMap(([category, table]) => fromTable(table, category === "develop", meta?.sources))
      .map((found) => ({ ...found, anchor: `"${found.name}": {` }));
  },
};
