import { append, folderOf } from "../../git/folders.ts";
import { emptyLinks, type Found, type Linker, type Links, type Side, UNKNOWN, type Use } from "../linking/links.ts";
import type { PlainNode } from "../syntax/plain-tree.ts";
import { type Place, placesIn } from "../syntax/walk.ts";
import { likelyPackageName } from "./syntax/imports.ts";

/** A package may declare these, and go on compiling when it stops. */
const PREDECLARED =
  /^(any|comparable|min|max|clear|close|copy|delete|len|cap|new|make|append|print|println|error|init|main|_)$/;
const NEVER_BUILT = /^\/\/ ?(go:build|\+build) ignore\b/m;

type Target = Pick<Use, "specifier" | "path">;

function readType(spec: PlainNode, { offers, open }: Links): void {
  const [name = "", type] = [spec.get("name")?.text, spec.get("type")];
  const members =
    spec.type === "type_alias"
      ? undefined
      : type?.type === "struct_type"
        ? type.children[0]?.children
        : type?.type === "interface_type"
          ? type.children
          : undefined;
  if (!members || members.some((member) => !member.get("name"))) open.add(name);
  for (const member of members ?? []) for (const { text } of member.all("name")) offers.add(`${name}.${text}`);
}

function readDeclaration(node: PlainNode, links: Links): void {
  if (node.type === "method_declaration") {
    const receiver = placesIn(node.get("receiver") ?? node).find((place) => place.node.type === "type_identifier");
    links.offers.add(`${receiver?.node.text}.${node.get("name")?.text}`);
  } else if (/^(var|const|type)_declaration$|_spec_list$/.test(node.type)) {
    for (const spec of node.children) readDeclaration(spec, links);
  } else {
    for (const { text } of node.all("name")) links.offers.add(text);
    if (node.type.startsWith("type_")) readType(node, links);
  }
}

function isBinding({ node, parent }: Place): boolean {
  const [holder, outer] = [parent?.node, parent?.parent?.node];
  if (node.field === "name") return holder?.type !== "qualified_type";
  return (
    holder?.type === "expression_list" &&
    (holder.field === "alias" || (holder.field === "left" && outer?.type !== "assignment_statement"))
  );
}

/** The type that a variable is declared with, or that of the literal which it is given. */
function typeOf({ parent }: Place, packages: Map<string, string>): Target | undefined {
  const values =
    parent?.node.type === "expression_list" && parent.parent?.node.type === "short_var_declaration"
      ? parent.parent.node.get("right")?.children
      : [];
  const value = values?.length === 1 ? (values[0]?.get("operand") ?? values[0]) : undefined;
  const isDeclared = /^(parameter_declaration|var_spec)$/.test(parent?.node.type ?? "");
  const written = isDeclared
    ? parent?.node.get("type")
    : value?.type === "composite_literal"
      ? value.get("type")
      : undefined;
  const type = written?.type === "pointer_type" ? written.children[0] : written;
  if (type?.type === "type_identifier") return { specifier: ".", path: [type.text] };
  const specifier = type?.type === "qualified_type" && packages.get(type.get("package")?.text ?? "");
  return specifier ? { specifier, path: [type?.get("name")?.text ?? ""] } : undefined;
}

/** A name that is declared anywhere in a declaration is taken to be that one's own. */
function usesIn(declaration: PlainNode, packages: Map<string, string>): Use[] {
  const places = placesIn(declaration).filter(({ node }) => /^(type_|package_)?identifier$/.test(node.type));
  const bindings = new Map<string, Place[]>();
  for (const place of places) if (isBinding(place)) append(bindings, place.node.text, place);
  return places.flatMap((place): Use[] => {
    const { text: name, line, field, type } = place.node;
    const holder = place.parent?.node;
    if (isBinding(place) || field === "name") return [];
    const member = (field === "operand" ? holder?.get("field") : field === "package" ? holder?.get("name") : undefined)
      ?.text;
    const bound = type === "package_identifier" ? undefined : bindings.get(name);
    if (bound) {
      const target = member && bound.length === 1 && typeOf(bound[0] as Place, packages);
      return target && !bindings.has(target.path[0] ?? "")
        ? [{ specifier: target.specifier, path: [...target.path, member], line }]
        : [];
    }
    const specifier = packages.get(name);
    if (specifier) return member ? [{ specifier, path: [member], line }] : [];
    // The key in a literal may be a struct's field, and what stands before a dot a package of another name.
    const isKey =
      holder?.type === "literal_element" &&
      place.parent?.parent?.node.type === "keyed_element" &&
      place.parent.parent.node.children[0] === holder;
    return isKey || type === "package_identifier" || PREDECLARED.test(name)
      ? []
      : [{ specifier: ".", path: [name], line }];
  });
}

function read(root: PlainNode): Links {
  const links = emptyLinks();
  const packages = new Map<string, string>();
  const specs = root
    .ofType("import_declaration")
    .flatMap((each) => placesIn(each))
    .filter(({ node }) => node.type === "import_spec");
  for (const { node } of specs) {
    const specifier = node.get("path")?.text.slice(1, -1) ?? "";
    packages.set(node.get("name")?.text ?? likelyPackageName(specifier), specifier);
    links.uses.push({ specifier, path: [], line: node.line });
  }
  const declarations = root.children.filter(({ type }) => type !== "import_declaration" && type !== "package_clause");
  for (const node of declarations) readDeclaration(node, links);
  const uses = [...links.uses, ...declarations.flatMap((node) => usesIn(node, packages))];
  links.uses = NEVER_BUILT.test(root.source)
    ? []
    : uses.filter(({ specifier }) => specifier !== "." || !packages.has("."));
  return links;
}

/** Any file of the package may declare it, whatever its build tags. */
async function find(side: Side, from: string, { specifier, path }: Use): Promise<Found> {
  const isOwnTest = specifier === "." && from.endsWith("_test.go");
  const files = isOwnTest
    ? side.filesIn(folderOf(from)).filter((file) => file.endsWith(".go"))
    : side.resolve(from, { specifier, names: [] });
  const [owner, name] = [path[0], path.join(".")];
  if (!files[0]) return { is: "missing" };
  if (owner === undefined) return { is: "there", file: files[0] };
  let [isSure, hasOwner] = [true, path.length === 1];
  for (const file of files) {
    if (!(await side.textOf(file)).includes(owner)) continue;
    const links = await side.linksOf(file);
    if (links?.offers.has(name)) return { is: "there", file };
    if (!links || (links.open.has(owner) && path.length > 1)) isSure = false;
    hasOwner ||= links?.offers.has(owner) ?? false;
  }
  return isSure && hasOwner ? { is: "missing", name } : UNKNOWN;
}

export const goLinker: Linker = {
  mayDeclare:
    /^(?:func|type|var|const)\b|^\t(?!(?:if|for|return|defer|go|switch|case|var)\b)\w{1,99}(?:\s{1,80}[^:\s]|[,(]|\s?$)/,
  read,
  find,
};
