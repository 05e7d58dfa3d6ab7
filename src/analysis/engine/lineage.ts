import type { Class } from "./value.ts";

const lineages = new WeakMap<Class, Class[]>();

/** A class, and all that it extends in the repository, nearest first. */
export function lineage(of: Class | undefined): Class[] {
  if (!of) return [];
  const found = lineages.get(of) ?? [...new Set([of, ...of.bases.flatMap((base) => lineage(base.class))])];
  lineages.set(of, found);
  return found;
}

/** The names of what a class extends from outside the repository, the farthest first. */
function outsideBases(of: Class): string[] {
  return lineage(of)
    .flatMap(({ bases }) =>
      bases.flatMap((base) => (!base.class && base.name && base.name[0] !== "$" ? base.name : [])),
    )
    .reverse();
}

/** What an instance is called when its class extends a library's. A built-in such as `object` says nothing. */
export function externalBase(of: Class, hasSimpleNames = false): string | undefined {
  const base = outsideBases(of).find((name) => name.includes(".") || (hasSimpleNames && name !== "Serializable"));
  return base && `${base}()`;
}
