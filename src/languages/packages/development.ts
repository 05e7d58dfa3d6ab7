/** What each package needs, by whatever key its lockfile gives it. */
export type PackageGraph = Map<string, string[]>;

export interface Roots {
  production: string[];
  development: string[];
}

const DEVELOPMENT_WORD =
  /(^|[^a-z])(dev|devel|develop|development|tests?|testing|lint|linting|docs?|typing|ci|style|benchmarks?)([^a-z]|$)/i;

/** For the name of a requirements file or of an extra, which has no other way to say so. */
export function soundsLikeDevelopment(name: string): boolean {
  return DEVELOPMENT_WORD.test(name);
}

function reach(graph: PackageGraph, roots: string[]): Set<string> {
  const reached = new Set(roots);
  for (const key of reached) for (const needed of graph.get(key) ?? []) reached.add(needed);
  return reached;
}

/** The packages that only development needs. One that no root explains counts as production. */
export function developmentOnly(graph: PackageGraph, roots: Roots): Set<string> {
  const development = reach(graph, roots.development);
  const unexplained = [...graph.keys()].filter((key) => !development.has(key));
  for (const key of reach(graph, [...roots.production, ...unexplained])) development.delete(key);
  return development;
}
