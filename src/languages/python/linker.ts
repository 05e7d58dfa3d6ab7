import { folderOf } from "../../git/folders.ts";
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

const MAKES_NAMES =
  /^def __getattr__\b|^__getattr__\b|\b(?:globals|locals|vars)\(\)|\bsys\.modules\b|(?<![.\w])exec\(|\bglobal_enum\b|\b__path__\b/m;
const FORGIVES = /^except\*?\s{0,9}:|\b(?:Import|ModuleNotFound|Attribute|Name)Error\b|\b(?:Base)?Exception\b/;
const DOTTED_NAME = /^\w{1,80}(\.\w{1,80}){2,12}$/;
const SCOPES = new Set(["function_definition", "class_definition", "lambda"]);
const GROUPS =
  /^(pattern_list|tuple_pattern|list_pattern|list_splat_pattern|dictionary_splat_pattern|tuple|list|parenthesized_expression|as_pattern_target)$/;
const BINDS = /^(parameters|lambda_parameters|typed_parameter|global_statement|nonlocal_statement|type_parameter)$/;
/** A module that once shadowed one of these may go without harm. */
const BUILT_INS =
  /^(abs|aiter|all|anext|any|ascii|bin|bool|breakpoint|bytearray|bytes|callable|chr|classmethod|compile|complex|dict|dir|divmod|enumerate|eval|exit|filter|float|format|frozenset|[gs]etattr|hasattr|hash|help|hex|id|input|int|isinstance|issubclass|iter|len|list|map|max|min|next|object|oct|open|ord|pow|print|property|quit|range|repr|reversed|round|set|slice|sorted|staticmethod|str|sum|super|tuple|type|zip|_\w{0,60}_|_|(Base)?ExceptionGroup|StopAsyncIteration|ResourceWarning|(BlockingIO|BrokenPipe|ChildProcess|Connection\w{0,9}|FileExists|FileNotFound|Interrupted|IsADirectory|NotADirectory|ModuleNotFound|Permission|ProcessLookup|Recursion|Timeout|Windows)Error)$/;

function isBinding(place: Place): boolean {
  const { node, parent } = around(place, (each) => !GROUPS.test(each.parent?.node.type ?? "")) ?? place;
  const holder = parent?.node.type ?? "";
  if (node.type === "as_pattern_target" || node.field === "alias" || BINDS.test(holder)) return true;
  if (node.field === "left") return /assignment$|^for_/.test(holder);
  if (node.field === "name") return holder !== "keyword_argument";
  return (
    around(
      place,
      (each) =>
        each.node.type === "case_pattern" ||
        (each.node.field === "left" && each.parent?.node.type === "type_alias_statement"),
    ) !== undefined
  );
}

/** The code expects that it may fail, or chooses it for another version of Python. */
function isOptional(place: Place): boolean {
  const forgives = ({ node, parent }: Place): boolean => {
    const holder = parent?.node;
    const header = (clause: PlainNode): string => clause.source.slice(clause.start, clause.ofType("block")[0]?.start);
    if (holder?.type === "try_statement")
      return (
        node.type !== "finally_clause" && holder.ofType("except_clause").some((each) => FORGIVES.test(header(each)))
      );
    if (holder?.type === "with_statement") return /(suppress|raises|Raises\w{0,9})\(/.test(header(holder));
    return (
      holder?.type === "if_statement" &&
      /\b(hasattr|find_spec|version_info|PY2|PY3)\b|^if (False|0):/.test(header(holder))
    );
  };
  const found = around(place, (each) => each.node.type === "function_definition" || forgives(each));
  return found !== undefined && forgives(found);
}

const isForTypes = (place: Place): boolean =>
  around(
    place,
    ({ node }) =>
      node.type === "type" ||
      (node.type === "if_statement" && /TYPE_CHECKING$/.test(node.get("condition")?.text ?? "")),
  ) !== undefined;

type Target = Pick<Use, "specifier" | "path">;

/** What an import statement binds: each local name, what it stands for, and what must exist. */
function importsOf(node: PlainNode): { local: string; stands: Target; needs: Target; line: number }[] {
  const from = node.get("module_name")?.text.replace(/\s/g, "");
  return node.all("name").map((item) => {
    const [name, alias] = [(item.get("name") ?? item).text, item.get("alias")?.text];
    const [top = ""] = name.split(".");
    const needs = from === undefined ? { specifier: name, path: [] } : { specifier: from, path: [name] };
    const stands = from === undefined && !alias ? { specifier: top, path: [] } : needs;
    return { local: alias ?? top, stands, needs, line: item.line };
  });
}

/** The attributes that are read from a name, up to one that is assigned. */
function attributesOf(place: Place): string[] {
  const names: string[] = [];
  for (let at = place; at.node.field === "object" && at.parent; at = at.parent) {
    if (at.parent.node.field === "left" && at.parent.parent?.node.type === "assignment") break;
    names.push(at.parent.node.get("attribute")?.text ?? "");
  }
  return names;
}

function read(root: PlainNode): Links {
  const links = emptyLinks();
  if (MAKES_NAMES.test(root.source)) links.open.add("");
  const places = placesIn(root, ({ type }) => !/^(future_)?import_(from_)?statement$/.test(type));
  const isTop = (place: Place): boolean =>
    !around(place.node.field === "name" ? place.parent?.parent : place.parent, ({ node }) => SCOPES.has(node.type));
  const use = (place: Place, target: Target, line: number): void => {
    if (!isOptional(place)) links.uses.push({ ...target, line, mild: isForTypes(place) });
  };
  const [imported, bound, reads] = [new Map<string, Target | undefined>(), new Set<string>(), [] as Place[]];

  for (const place of places) {
    const { node } = place;
    if (node.type === "import_statement" || node.type === "import_from_statement") {
      if (node.ofType("wildcard_import").length > 0) {
        const specifier = node.get("module_name")?.text ?? "";
        links.passesOn.push(specifier);
        use(place, { specifier, path: [] }, node.line);
      }
      for (const { local, stands, needs, line } of importsOf(node)) {
        if (isTop(place)) links.offers.add(local);
        const isAmbiguous = imported.has(local) && JSON.stringify(imported.get(local)) !== JSON.stringify(stands);
        imported.set(local, isAmbiguous || isOptional(place) ? undefined : stands);
        use(place, needs, line);
      }
    } else if (node.type === "string_content" && DOTTED_NAME.test(node.text)) {
      // Settings name a class in this way, but a queue may keep a task's old name on purpose.
      const at = node.text.lastIndexOf(".");
      links.uses.push({
        specifier: node.text.slice(0, at),
        path: [node.text.slice(at + 1)],
        line: node.line,
        mild: true,
      });
    } else if (node.type === "identifier" && node.field !== "attribute") {
      if (isBinding(place)) {
        bound.add(node.text);
        if (isTop(place) || place.parent?.node.type === "global_statement") links.offers.add(node.text);
      } else if (node.field !== "name") reads.push(place);
    }
  }

  const isTested = new Set(
    [...root.source.matchAll(/\b(?:has|set)attr\([\w.]{1,99}, ?["'](\w{1,99})|\.(\w{1,99}) = /g)].map(
      (match) => match[1] ?? match[2],
    ),
  );
  for (const place of reads.filter(({ node }) => !bound.has(node.text))) {
    const { text: name, line } = place.node;
    const [target, attributes] = [imported.get(name), attributesOf(place)];
    if (target && attributes.length > 0 && !attributes.some((each) => isTested.has(each)))
      use(place, { specifier: target.specifier, path: [...target.path, ...attributes] }, line);
    else if (!imported.has(name) && !BUILT_INS.test(name)) use(place, { specifier: "", path: [name] }, line);
  }
  return links;
}

function moduleOf({ resolve }: Side, from: string, specifier: string): string | undefined {
  return resolve(from, { specifier, names: [] }).at(-1);
}

const inside = (specifier: string, name: string): string =>
  specifier.endsWith(".") ? specifier + name : `${specifier}.${name}`;

async function find(side: Side, from: string, { specifier, path }: Use): Promise<Found> {
  const fileOf = (importer: string, module: string): string | undefined => moduleOf(side, importer, module);
  if (specifier === "") return findIn(side, from, path[0] ?? "", fileOf);
  let [module, file] = [specifier, fileOf(from, specifier)];
  for (const name of path) {
    const submodule = fileOf(from, inside(module, name));
    const found = file ? await findIn(side, file, name, fileOf) : undefined;
    if (submodule && found?.is !== "there") [module, file] = [inside(module, name), submodule];
    else if (found?.is === "missing" && file?.endsWith("__init__.py") && isFolderOrBinary(side, folderOf(file), name))
      return UNKNOWN;
    else return found ?? { is: "missing" };
  }
  if (file) return { is: "there", file };
  // With no name to go by, the file that went may only have shadowed an installed package.
  return specifier.includes(".") ? { is: "missing" } : UNKNOWN;
}

/** A package without `__init__.py`, or an extension module. */
function isFolderOrBinary({ filesIn }: Side, folder: string, name: string): boolean {
  const stem = folder ? `${folder}/${name}` : name;
  return (
    filesIn(stem).some((path) => path.endsWith(".py")) ||
    filesIn(folder).some((path) => path.startsWith(`${stem}.`) && /\.(pyx|so|pyd|c|cpp|rs)$/.test(path))
  );
}

export const pythonLinker: Linker = {
  mayDeclare:
    /^[^\s#@)\]}]|^\s{1,12}(?:(?:async )?def|class|import|from)\b|^\s{1,8}\w{1,99}(?: as \w{1,99})?\s?(?:[,)#]|$)|^(?: {2,4}|\t)\w{1,99} = /,
  mayPassOn: /\bimport\s{1,9}\*/,
  read,
  find,
};
