import type { ParseError } from "jsonc-parser";
import type { DependencyFormat } from "../../packages/dependency.ts";
import { developmentOnly, type PackageGraph } from "../../packages/development.ts";
import { type Needs, needsOf, npmOrigin, npmPackage, rootsOf, splitSpecifier } from "./package-json.ts";

interface Project extends Needs {
  name?: string;
  peerDependencies?: Record<string, string>;
}

interface Lock {
  workspaces?: Record<string, Project>;
  /** `name@version`, then, for a registry's package, its address (empty for the default) and what it needs. */
  packages?: Record<string, [string, ...(string | Project)[]]>;
}

const LAST_NAME = /(^|\/)(@[^/]+\/)?[^/]+$/;

export const bunLock: DependencyFormat = {
  ecosystem: "npm",
  path: /(^|\/)bun\.lock$/,
  kind: "lock",
  async read({ text }) {
    const { parse } = await import("jsonc-parser");
    const errors: ParseError[] = [];
    const lock: Lock = parse(text, errors, { allowTrailingComma: true });
    if (errors[0]) throw new Error(`line ${text.slice(0, errors[0].offset).split("\n").length} is not valid JSON`);
    const packages = new Map(Object.entries(lock.packages ?? {}));

    // A key is the chain of packages under which a copy is installed, and the nearest copy wins.
    const resolve = (name: string, from: string): string => {
      for (let chain = from; LAST_NAME.test(chain); chain = chain.replace(LAST_NAME, "")) {
        if (packages.has(`${chain}/${name}`)) return `${chain}/${name}`;
      }
      return name;
    };
    const graph: PackageGraph = new Map(
      [...packages].map(([key, fields]) => {
        const project = fields.find((field) => typeof field === "object") ?? {};
        const names = [...needsOf(project).map(([name]) => name), ...Object.keys(project.peerDependencies ?? {})];
        return [key, names.map((name) => resolve(name, key))];
      }),
    );
    const projects = Object.entries(lock.workspaces ?? {}).map(([folder, project]) => ({
      ...project,
      key: folder === "" ? "" : (project.name ?? ""),
    }));
    const roots = rootsOf(projects, (name, _range, project) => resolve(name, project.key));
    const development = developmentOnly(graph, roots);

    return [...packages].map(([key, [specifier, address]]) => {
      const found = npmPackage(...splitSpecifier(specifier));
      return {
        ...found,
        ...(!found.skip && typeof address === "string" && npmOrigin(address)),
        anchor: `"${key}": [`,
        development: development.has(key),
      };
    });
  },
};
