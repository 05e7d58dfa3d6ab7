import { assign, type Ir, variable } from "../../../analysis/ir.ts";
import type { PlainNode } from "../../syntax/plain-tree.ts";

const withoutVersion = (specifier: string): string => specifier.replace(/[/.]v\d+$/, "");
const lastPart = (path: string): string => path.slice(path.lastIndexOf("/") + 1);
const wordsOf = (specifier: string): string[] => lastPart(withoutVersion(specifier)).split(/[-.]/);

/** The name that a package most likely gives itself: `jwt` for `jwt-go`, `sqlite3` for `go-sqlite3`. */
export function likelyPackageName(specifier: string): string {
  const words = wordsOf(specifier);
  return words.findLast((word) => !/^(go|golang|module|sdk|client)$/.test(word)) ?? words.join("");
}

/** The names that stand only before a dot, as a package's must. A variable of another file may be among them. */
function qualifiersIn(file: PlainNode): Set<string> {
  const [qualifiers, others] = [new Set<string>(), new Set<string>()];
  const nodes = file.children.filter(({ type }) => type !== "import_declaration" && type !== "package_clause");
  for (const { type, children } of nodes)
    for (const child of children) {
      if (child.type === "package_identifier") qualifiers.add(child.text);
      else if (child.type === "identifier") (type === "selector_expression" ? qualifiers : others).add(child.text);
      else nodes.push(child);
    }
  return new Set([...qualifiers].filter((name) => !others.has(name)));
}

/** Only the package itself says what its name is. But every import must be used, so the file's own words tell. */
function packageNames(specifiers: string[], taken: string[], file: PlainNode): Map<string, string> {
  const names = new Map(specifiers.map((specifier) => [specifier, likelyPackageName(specifier)]));
  const code = file.source.slice(file.ofType("import_declaration").at(-1)?.end);
  const isPlain = (specifier: string): boolean => names.get(specifier) === lastPart(specifier);
  const doubtful = specifiers.filter((each) => !isPlain(each) || !code.includes(`${names.get(each)}.`));
  if (doubtful.length === 0) return names;

  const free = qualifiersIn(file);
  for (const name of taken) free.delete(name);
  for (const [specifier, name] of names) if (!doubtful.includes(specifier)) free.delete(name);
  const unnamed = doubtful.filter((specifier) => {
    const words = wordsOf(specifier);
    const joined = words.join("");
    const name =
      [lastPart(specifier), likelyPackageName(specifier), joined, ...words].find((each) => free.has(each)) ??
      [...free].find((each) => each.length > 2 && (joined.includes(each) || each.includes(joined)));
    if (name) names.set(specifier, name);
    return !(name && free.delete(name));
  });
  const [[specifier], [name]] = [unnamed, [...free]];
  if (specifier && name && unnamed.length === 1 && free.size === 1) names.set(specifier, name);
  return names;
}

export function lowerImports(file: PlainNode): Ir[] {
  const imports = file
    .ofType("import_declaration")
    .flatMap(({ children }) => children.flatMap((each) => (each.type === "import_spec_list" ? each.children : each)))
    .map((node) => ({ specifier: node.get("path")?.text.slice(1, -1) ?? "", name: node.get("name")?.text, node }));
  const names = packageNames(
    imports.flatMap(({ specifier, name }) => (name ? [] : specifier)),
    imports.flatMap(({ name }) => name ?? []),
    file,
  );
  return imports.map(({ specifier, name = names.get(specifier) ?? "_", node }) =>
    name === "."
      ? { kind: "import", specifier, name: "*" }
      : assign(variable(name), { kind: "import", specifier }, node.line, "block"),
  );
}
