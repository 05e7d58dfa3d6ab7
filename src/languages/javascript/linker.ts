import {
  emptyLinks,
  type Found,
  findIn,
  type Linker,
  type Links,
  type Side,
  UNKNOWN,
  type Use,
} from "../linking/links.ts";
import type { PlainNode } from "../syntax/plain-tree.ts";
import { around, type Place, placesIn } from "../syntax/walk.ts";

const EXCUSED = /@ts-(ignore|expect-error)|webpackIgnore|@vite-ignore/;
const NAME = /^(type_)?identifier$|^shorthand_property_identifier(_pattern)?$/;
const PATTERN = /_pattern$|^formal_parameters$|^(import_(specifier|clause|require_clause)|namespace_import)$/;
const FUNCTION = /function|^method_definition$/;

const nameOf = (node: PlainNode | undefined): string =>
  node?.type === "string" ? node.text.slice(1, -1) : (node?.text ?? "");
const isCommonExports = ({ type, text }: PlainNode): boolean =>
  type === "identifier" ? text === "exports" : type === "member_expression" && text === "module.exports";

function declaredBy(node: PlainNode): string[] {
  if (node.type === "ambient_declaration") return node.children.flatMap(declaredBy);
  const declarators = node.ofType("variable_declarator");
  const names = (declarators.length > 0 ? declarators : [node]).flatMap(
    (each) => each.get("name") ?? each.children[0] ?? [],
  );
  return names.flatMap((name) =>
    placesIn(name).flatMap((place) => (NAME.test(place.node.type) ? place.node.text : [])),
  );
}

function readExport(node: PlainNode, { offers, open, passesOn }: Links): void {
  const [declaration, source] = [node.get("declaration"), node.get("source")];
  const [clause, namespace] = [node.ofType("export_clause")[0], node.ofType("namespace_export")[0]];
  if (node.tokens.includes("default")) offers.add("default");
  else if (declaration) for (const name of declaredBy(declaration)) offers.add(name);
  else if (clause)
    for (const item of clause.children)
      offers.add(
        nameOf(item.get("alias") ?? item.get("name")) || (/\b\w{1,99}$/.exec(item.text.slice(-99))?.[0] ?? ""),
      );
  else if (namespace) offers.add(nameOf(namespace.children[0]) || "default");
  else if (source) passesOn.push(nameOf(source));
  else open.add("");
}

/** `exports.a = …` and `module.exports = { a }` say what there is. Any other use of the object may add to it. */
function readCommonExport({ node, parent }: Place, { offers, open }: Links): void {
  offers.add("default");
  const holder = parent?.node;
  if (holder?.type === "member_expression" && node.field === "object") {
    if (holder.field === "left") offers.add(nameOf(holder.get("property")));
    return;
  }
  const isWhole = node.field === "left" && parent?.parent?.node.type === "expression_statement";
  const value = isWhole ? holder?.get("right") : undefined;
  if (value?.type !== "object") open.add("");
  for (const item of value?.type === "object" ? value.children : []) {
    const key = item.get("key") ?? item.get("name") ?? item;
    if (/^(spread_element|computed_property_name)$/.test(key.type)) open.add("");
    else offers.add(nameOf(key));
  }
}

/** What a file takes from one module: by local name, the export, or nothing for the whole module. */
interface Taking {
  specifier: string;
  line: number;
  names: { local?: string; exported?: string; line: number }[];
}

function staticTaking(node: PlainNode): Taking | undefined {
  const source = node.get("source");
  if (!source) return undefined;
  const isImport = node.type === "import_statement";
  const names = placesIn(node).flatMap(({ node: item, parent }): Taking["names"] => {
    const { type, line } = item;
    if (type === "import_specifier" || type === "export_specifier") {
      const exported = nameOf(item.get("name")) || "default";
      return [{ local: isImport ? nameOf(item.get("alias")) || exported : undefined, exported, line }];
    }
    if (type !== "identifier") return [];
    if (parent?.node.type === "namespace_import") return [{ local: item.text, line }];
    return parent?.node.type === "import_clause" ? [{ local: item.text, exported: "default", line }] : [];
  });
  return { specifier: nameOf(source), line: source.line, names };
}

/** The code catches its failure, or asks first. */
function isOptional(place: Place): boolean {
  const isGuarded = ({ node, parent }: Place): boolean =>
    (node.field === "body" && parent?.node.type === "try_statement") ||
    node.type === "catch_clause" ||
    (node.field === "object" && parent?.node.get("property")?.text === "catch") ||
    (node.field === "consequence" && /existsSync|\bresolve\(/.test(parent?.node.get("condition")?.text ?? ""));
  const found = around(place, (each) => FUNCTION.test(each.node.type) || isGuarded(each));
  return found !== undefined && isGuarded(found);
}

/** `require("./a")` or `await import("./a")`, with what is taken from it on the spot. */
function calledTaking(place: Place): Taking | undefined {
  const { node } = place;
  const [callee, [first] = []] = [node.get("function")?.text, node.get("arguments")?.children];
  if ((callee !== "require" && callee !== "import") || first?.type !== "string" || isOptional(place)) return undefined;
  const taking: Taking = { specifier: nameOf(first), line: node.line, names: [] };
  const value =
    callee === "require" ? place : place.parent?.node.type === "await_expression" ? place.parent : undefined;
  const holder = value?.parent?.node;
  const target = holder?.type === "variable_declarator" ? holder.get("name") : undefined;
  const member = value && memberRead(value);
  if (member) taking.names.push({ exported: member, line: node.line });
  if (target?.type === "identifier") taking.names.push({ local: target.text, line: target.line });
  for (const item of target?.type === "object_pattern" ? target.children : []) {
    const local = item.get("value") ?? item;
    if (NAME.test(local.type) && item.get("key")?.type !== "computed_property_name")
      taking.names.push({ local: local.text, exported: nameOf(item.get("key") ?? item), line: item.line });
  }
  return taking;
}

/** The property that is read from a value, unless the code only tests whether it is there. */
function memberRead({ node, parent }: Place): string | undefined {
  const [member, outer] = [parent?.node, parent?.parent?.node];
  if (member?.type === "nested_type_identifier" && node.field === "module") return member.get("name")?.text;
  if (member?.type !== "member_expression" || node.field !== "object") return undefined;
  const isTested =
    /^(binary|unary|parenthesized)_expression$/.test(outer?.type ?? "") ||
    member.field === "condition" ||
    member.field === "left" ||
    member.source.startsWith("?.", member.end) ||
    member.source.startsWith("?.", node.end);
  return isTested ? undefined : member.get("property")?.text;
}

const isBinding = ({ node, parent }: Place): boolean =>
  node.type.endsWith("_pattern") ||
  (PATTERN.test(parent?.node.type ?? "") && node.field !== "right") ||
  (/^(pattern|parameter|left)$/.test(node.field ?? "") && parent?.node.type !== "binary_expression") ||
  (node.field === "name" && !/^(jsx_|export_specifier|generic_type|nested_type)/.test(parent?.node.type ?? ""));

function usesOf(takings: Taking[], places: Place[]): Use[] {
  const locals = new Map(
    takings.flatMap(({ names }) => names.flatMap(({ local }) => (local ? [[local, [] as Place[]] as const] : []))),
  );
  for (const place of places) if (NAME.test(place.node.type)) locals.get(place.node.text)?.push(place);
  return takings.flatMap(({ specifier, line, names }): Use[] => [
    { specifier, path: [], line },
    ...names.flatMap(({ local, exported, line: at }): Use[] => {
      const mentions = (local && locals.get(local)) || [];
      const reads = mentions.filter((place) => !isBinding(place));
      if (exported) return [{ specifier, path: [exported], line: at, mild: local !== undefined && reads.length === 0 }];
      if (mentions.length - reads.length > 1) return [];
      const tested = new Set(
        reads.flatMap((place) => (memberRead(place) ? [] : (place.parent?.node.get("property")?.text ?? []))),
      );
      return reads.flatMap((place) => {
        const member = memberRead(place);
        return member && !tested.has(member) ? { specifier, path: [member], line: place.node.line } : [];
      });
    }),
  ]);
}

function read(root: PlainNode): Links {
  const links = emptyLinks();
  const places = placesIn(root);
  const takings: Taking[] = [];
  for (const place of places) {
    const { node, parent } = place;
    if (node.type === "export_statement" && parent?.node === root) readExport(node, links);
    else if (node.end - node.start <= "module.exports".length && isCommonExports(node)) readCommonExport(place, links);
    const isStatic = parent?.node === root && /^(im|ex)port_statement$/.test(node.type);
    const taking = isStatic ? staticTaking(node) : node.type === "call_expression" ? calledTaking(place) : undefined;
    if (taking) takings.push(taking);
  }
  // AMD, a global script or a file of ambient declarations.
  if (links.offers.size === 0 && /\bdefine\(|\bdeclare\s|\bmodule\b/.test(root.source)) links.open.add("");
  const lines = EXCUSED.test(root.source) ? root.source.split("\n") : [];
  links.uses = usesOf(takings, places).filter(({ line }) => !EXCUSED.test(`${lines[line - 2]}${lines[line - 1]}`));
  return links;
}

async function find(side: Side, from: string, { specifier, path: [name] }: Use): Promise<Found> {
  const filesOf = (importer: string, module: string): string[] =>
    side.resolve(importer, { specifier: module, names: [] });
  const files = filesOf(from, specifier);
  const [file] = files;
  if (!file) return { is: "missing" };
  if (name === undefined) return { is: "there", file };
  // A query or another extension is for a bundler, which makes the exports itself. So is a choice of entry points.
  if (new Set(files).size > 1 || specifier.includes("?") || !/(?<!\.d)\.[cm]?[jt]sx?$/.test(file)) return UNKNOWN;
  const declarations = file.replace(/\.([cm]?)jsx?$/, ".d.$1ts");
  const found = await findIn(side, file, name, (importer, module) =>
    name === "default" ? importer : filesOf(importer, module)[0],
  );
  const isDeclared =
    found.is === "missing" && declarations !== file && (await side.textOf(declarations)).includes(name);
  return isDeclared ? UNKNOWN : found;
}

export const javaScriptLinker: Linker = {
  mayDeclare:
    /\bexports?\b|^(?: {1,4}|\t)(?:async |type )?[\w$]{1,99}(?: as [\w$]{1,99})?(?:[,:]|\s?$|\([^()]{0,200}\) \{)/,
  mayPassOn: /\bexport\s{1,9}(type\s{1,9})?\*/,
  read,
  find,
};
