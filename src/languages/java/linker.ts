import { append, folderOf } from "../../git/folders.ts";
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
import { type Place, placesIn } from "../syntax/walk.ts";

const TYPE = /^(class|interface|enum|record|annotation_type)_declaration$/;
/** Supertypes with no member that a class does not declare for itself. */
const MARKERS = /^(Serializable|Cloneable|Comparable|Runnable|Closeable|AutoCloseable)$/;
const OF_EVERY_TYPE =
  /^(toString|equals|hashCode|clone|getClass|values|valueOf|name|ordinal|compareTo|class|this|super)$/;
/** A class of the repository may have shadowed one of the JDK's. */
const OF_THE_JDK =
  /^(Optional|Objects|Base64|Arrays|Collections|Files|Paths?|Record|Module|Process|Function|Supplier|Consumer|Predicate|Timer|Date|Currency|Locale|Random|Queue|Stack|List|Map|Set|Properties|Package|Error|Duration|Clock|Stream|Logger)$/;

const bareType = (type: PlainNode | undefined): string =>
  (type?.type === "generic_type" ? type.children[0] : type)?.text ?? "";

function membersOf(node: PlainNode): string[] {
  if (/_body(_declarations)?$|^formal_parameters$/.test(node.type)) return node.children.flatMap(membersOf);
  return [node, ...node.all("declarator")].flatMap((each) => each.get("name")?.text ?? []);
}

/** A file offers the members of its types, under their own names. */
function readType(node: PlainNode, links: Links, imports: Map<string, string>): void {
  for (const part of [node.get("body"), node.get("parameters")])
    for (const name of part ? membersOf(part) : []) links.offers.add(name);
  const supertypes = node
    .ofType("superclass", "super_interfaces", "extends_interfaces")
    .flatMap(({ children }) => children.flatMap((each) => (each.type === "type_list" ? each.children : each)));
  for (const name of supertypes.map(bareType))
    if (!MARKERS.test(name)) links.passesOn.push(imports.get(name) ?? `${links.packages?.[0]}.${name}`);
}

/** All that Lombok could write for these members, whichever of its annotations the class has. */
function offerGenerated({ source }: PlainNode, { offers, open }: Links): void {
  if (/@(Delegate|Accessors|ExtensionMethod)\b|\b(static(Name|Constructor)|builder(Method|Class)Name)\b/.test(source))
    open.add("");
  for (const member of [...offers]) {
    const name = member.replace(/^is(?=[A-Z])/, "").replace(/^./, (first) => first.toUpperCase());
    for (const prefix of ["get", "set", "is", "with"]) offers.add(prefix + name);
  }
  const type = /\b(?:class|record) ([A-Z]\w{0,99})/.exec(source)?.[1];
  for (const name of ["builder", "toBuilder", "canEqual", "log", "Fields", `${type}Builder`]) offers.add(name);
}

/** The type of each variable, where all of that name in the file have the same. */
function variableTypes(places: Place[]): Map<string, string | undefined> {
  const written = new Map<string, string[]>();
  for (const { node, parent } of places) {
    const holder = parent?.node;
    if (node.type !== "identifier" || !holder) continue;
    const isDeclared =
      node.field === "name" &&
      !/^(method_|constructor_|scoped_identifier|(marker_)?annotation$)/.test(holder.type) &&
      !TYPE.test(holder.type);
    const isUntyped =
      node.field === "parameters" || /^(inferred_parameters|type_pattern|record_pattern_component)$/.test(holder.type);
    const declaration = holder.type === "variable_declarator" ? parent?.parent?.node : holder;
    if (isDeclared || isUntyped) append(written, node.text, isUntyped ? "" : bareType(declaration?.get("type")));
  }
  return new Map([...written].map(([name, types]) => [name, new Set(types).size === 1 ? types[0] : undefined]));
}

/** The member that is called or read on a name. */
function memberOn({ node, parent }: Place): string | undefined {
  const holder = parent?.node;
  if (holder?.type === "method_reference") return holder.children[0] === node ? holder.children[1]?.text : undefined;
  return node.field === "object" ? (holder?.get("name") ?? holder?.get("field"))?.text : undefined;
}

function readImport(node: PlainNode, links: Links, imports: Map<string, string>): void {
  const name = node.ofType("scoped_identifier", "identifier")[0]?.text ?? "";
  const parts = name.split(".");
  const at = parts.findIndex((part) => /^[A-Z]/.test(part));
  if (node.ofType("asterisk").length > 0) links.packages?.push(name);
  else imports.set(parts.at(-1) ?? "", at === parts.length - 1 ? name : "?");
  if (at >= 0)
    links.uses.push({
      specifier: parts.slice(0, at + 1).join("."),
      path: parts.slice(at + 1, at + 2),
      line: node.line,
    });
}

function read(root: PlainNode): Links {
  const own = root.ofType("package_declaration")[0]?.ofType("scoped_identifier", "identifier")[0]?.text ?? "";
  const links: Links = { ...emptyLinks(), packages: [own] };
  const imports = new Map<string, string>();
  for (const node of root.ofType("import_declaration")) readImport(node, links, imports);
  for (const node of root.children) if (TYPE.test(node.type)) readType(node, links, imports);
  if (/\blombok\./.test(root.source)) offerGenerated(root, links);

  const places = placesIn(root, ({ type }) => type !== "import_declaration" && type !== "package_declaration");
  const variables = variableTypes(places);
  const declared = new Set(
    places.flatMap(
      ({ node }) =>
        (TYPE.test(node.type)
          ? node.get("name")
          : node.type === "type_parameter"
            ? node.ofType("type_identifier")[0]
            : undefined
        )?.text ?? [],
    ),
  );
  const use = (type: string | undefined, member: string | undefined, line: number): void => {
    if (!type || !/^[A-Z]\w*$/.test(type) || declared.has(type) || imports.get(type) === "?") return;
    const path = member && !OF_EVERY_TYPE.test(member) ? [member] : [];
    if (imports.has(type) ? path.length > 0 : !OF_THE_JDK.test(type))
      links.uses.push({ specifier: imports.get(type) ?? type, path, line });
  };
  for (const place of places) {
    const { node, parent } = place;
    const holder = parent?.node;
    if (node.type === "type_identifier") {
      if (holder?.type !== "scoped_type_identifier" || holder.children[0] === node)
        use(node.text, undefined, node.line);
    } else if (node.type === "identifier" && holder?.type.endsWith("annotation")) use(node.text, undefined, node.line);
    else if (node.type === "identifier" || (node.type === "field_access" && node.get("object")?.type === "this")) {
      const [name, member] = [(node.get("field") ?? node).text, memberOn(place)];
      if (member) use(variables.has(name) ? variables.get(name) : name, member, node.line);
    }
  }
  return links;
}

const filesOf = ({ resolve }: Side, from: string, specifier: string): string[] =>
  resolve(from, { specifier, names: [] });

/** A class need not have a file of its name: it may stand in another's, or come from a supertype. */
async function isDeclaredElsewhere(side: Side, from: string, name: string): Promise<boolean> {
  const declares = new RegExp(`\\b(class|interface|enum|record)\\s{1,9}${name}\\b`);
  for (const file of side.filesIn(folderOf(from)))
    if (file.endsWith(".java") && declares.test(await side.textOf(file))) return true;
  return (await findIn(side, from, name, (file, supertype) => filesOf(side, file, supertype)[0])).is === "there";
}

async function find(side: Side, from: string, { specifier, path: [member] }: Use): Promise<Found> {
  const isSimple = !specifier.includes(".");
  const packages = isSimple ? ((await side.linksOf(from))?.packages ?? []) : [];
  const names = isSimple ? packages.map((name) => (name ? `${name}.${specifier}` : specifier)) : [specifier];
  const files = names.map((name) => filesOf(side, from, name)).find(({ length }) => length > 0) ?? [];
  const [file] = files;
  if (!file) {
    const isOutside = (name: string): boolean =>
      !name.startsWith("java.") && (/\.[A-Z]/.test(name) || filesOf(side, from, `${name}.*`).length === 0);
    const mayBeElsewhere =
      isSimple && (packages.slice(1).some(isOutside) || (await isDeclaredElsewhere(side, from, specifier)));
    return mayBeElsewhere ? UNKNOWN : { is: "missing" };
  }
  if (member === undefined) return { is: "there", file };
  return files.length > 1
    ? UNKNOWN
    : findIn(side, file, member, (owner, supertype) => filesOf(side, owner, supertype)[0]);
}

export const javaLinker: Linker = {
  mayDeclare: /\b(?:public|protected|static|class|interface|enum|record)\b|^(?: {1,4}|\t)[\w<]/,
  mayPassOn: /\b(?:extends|implements)\b/,
  read,
  find,
};
