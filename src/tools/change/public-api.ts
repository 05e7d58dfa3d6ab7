import type { Definition } from "../../languages/language.ts";
import { languageNameOf } from "../../languages/names.ts";
import { roleOf } from "../../languages/roles.ts";
import type { OutlinedChange } from "./functions.ts";

/** By convention no caller outside the project imports from these. */
const PRIVATE_MODULE = /(^|\/)(_(?!_)[^/]*|internal)(\/|$)/;

function signaturesOf(path: string, definitions: Definition[] = []): Set<string> {
  // A JavaScript caller cannot name a parameter, so renaming one changes nothing.
  const byPosition = ["javascript", "typescript"].includes(languageNameOf(path));
  const spell = ({ name, optional, keywordOnly }: Definition["parameters"][number]): string =>
    `${keywordOnly ? "*" : ""}${byPosition ? "_" : name}${optional ? "?" : ""}`;
  return new Set(
    definitions.filter(({ exported }) => exported).map(({ name, parameters }) => `${name}(${parameters.map(spell)})`),
  );
}

function losesSignature({ path, before, outlineBefore, outlineAfter }: OutlinedChange): boolean {
  if (PRIVATE_MODULE.test(before?.path ?? path)) return false;
  const kept = signaturesOf(path, outlineAfter?.definitions);
  const defined = new Set(outlineAfter?.definitions.map(({ name }) => name));
  const imported = new Set(outlineAfter?.imports.flatMap(({ names }) => names));
  return [...signaturesOf(path, outlineBefore?.definitions)].some((signature) => {
    const [owner = ""] = signature.split(/[.(]/, 1);
    const movedAndImportedBack = imported.has(owner) && !defined.has(owner);
    return !kept.has(signature) && !movedAndImportedBack;
  });
}

/** The files in which a route, or an exported signature, was removed or changed. */
export function publicApiChanges(changes: OutlinedChange[]): { routes: string[]; signatures: string[] } {
  const product = changes.filter(({ before }) => before && roleOf(before.path) === "code");
  const routesAfter = new Set(
    changes.flatMap(({ path, outlineAfter }) => (roleOf(path) === "test" ? [] : (outlineAfter?.routes ?? []))),
  );
  const losesRoute = ({ outlineBefore }: OutlinedChange): boolean =>
    outlineBefore?.routes.some((route) => !routesAfter.has(route)) ?? false;
  return {
    routes: product.filter(losesRoute).map(({ path }) => path),
    signatures: product.filter(losesSignature).map(({ path }) => path),
  };
}
