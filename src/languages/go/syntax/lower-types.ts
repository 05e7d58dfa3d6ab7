import { assign, type ClassIr, type Ir, literal, member, opaque, operator, variable } from "../../../analysis/ir.ts";
import type { Lowerings, PlainNode } from "../../syntax/plain-tree.ts";
import { lowerFirstChild, lowerName } from "../../syntax/shared-lowerings.ts";
import { type GoState, type Lower, typed } from "./state.ts";

const BUILT_IN = /^(string|bool|byte|rune|error|any|u?int\d{0,2}|uintptr|float\d\d|complex\d{2,3})$/;
/** The rules of go-playground/validator, govalidator, Beego and Macaron's binding that leave no room for free text. */
const NARROWING_RULE =
  /\b(oneof|in\(|alpha(num|numeric|dash|dashdot|unicode|numunicode)?\b|(numeric|number|hexadecimal|hexcolor|uuid|uuid[345]|uuidv[345]|ulid|ip|ipv[46]|hostname|hostname_rfc1123|fqdn|datetime|e164|semver|boolean|mongodb)\b)/i;

const isBuiltIn = (type: PlainNode | undefined): boolean => BUILT_IN.test(type?.text ?? "");

/** A type without its pointer and its type arguments. */
export function plainType(type: PlainNode | undefined): PlainNode | undefined {
  return type && /^(pointer|generic|parenthesized)_type$/.test(type.type) ? plainType(type.children[0]) : type;
}

/** A type that may have fields or methods. */
export function isNamed(type: PlainNode | undefined): type is PlainNode {
  const plain = plainType(type);
  return /^(type_identifier|qualified_type|struct_type)$/.test(plain?.type ?? "") && !isBuiltIn(plain);
}

export const elementType = (type: PlainNode | undefined): PlainNode | undefined =>
  type?.get("element") ?? type?.get("value");

const holdsAnything = (type: PlainNode | undefined): boolean => /^(any|interface ?\{\})$/.test(type?.text ?? "");

/** What a new variable holds. Unless it `staysEmpty` until this function adds to it, it may hold anything. */
export function zeroValue(type: PlainNode | undefined, staysEmpty: boolean, lower: Lower): Ir {
  const element = elementType(type);
  if (!type || element?.text === "byte") return opaque();
  if (type.text === "error" && staysEmpty) return literal(null);
  // The rules know by this name a place where a decoder may build objects.
  if (holdsAnything(type) || (type.type === "map_type" && holdsAnything(element)))
    return typed(element ? { kind: "record", entries: [] } : opaque(), variable("any"), type.line, lower);
  if (type.type === "map_type") return { kind: "record", entries: [] };
  if (!/^(slice|array)_type$/.test(type.type)) return opaque();
  if (!isNamed(element))
    return staysEmpty ? { kind: "list", items: [] } : operator("unordered", { kind: "list", items: [opaque()] });
  // To the engine, a list of records is of the records' class.
  const item = typed(opaque(), lower(element), type.line, lower);
  return typed(operator("unordered", { kind: "list", items: [item] }), lower(element), type.line, lower);
}

/** A field's tag, in the one spelling that the engine knows for a field that is confined. */
function constraintsOf(tag: string | undefined): string | undefined {
  const rules = /\b(?:binding|validate|valid):"([^"]{0,400})"/.exec(tag ?? "")?.[1] ?? "";
  return NARROWING_RULE.test(rules) ? `${tag} validate:"alpha"` : tag;
}

function lowerStruct(name: string, struct: PlainNode, lower: Lower): ClassIr {
  const fields = struct.ofType("field_declaration_list")[0]?.children ?? [];
  const bases: Ir[] = [];
  const members = fields.flatMap((field) => {
    const [type, names] = [lower(field.get("type")), field.all("name").map(({ text }) => text)];
    if (names.length === 0) {
      // An embedded type is a base, but it keeps its place among the fields of a literal.
      bases.push(type);
      names.push(`%embedded${bases.length}`);
    }
    return names.map((name) => ({ name, value: opaque(), type, constraints: constraintsOf(field.get("tag")?.text) }));
  });
  return { kind: "class", name, bases, members, line: struct.line };
}

function lowerDefinition(name: string, type: PlainNode, lower: Lower): ClassIr {
  if (type.type === "struct_type") return lowerStruct(name, type, lower);
  const made: ClassIr = { kind: "class", name, bases: [], members: [], line: type.line };
  if (type.type === "interface_type") {
    const fits = type.ofType("method_elem").map((method) => method.get("name")?.text ?? "");
    const embedded = type.ofType("type_elem").flatMap(({ children }) => children.filter(isNamed));
    return { ...made, bases: lower.each(embedded), contract: fits.length > 0 ? { fits } : {} };
  }
  // A conversion to it looks like a constructor's call, whose argument needs a field to stay in.
  const members = [{ name: "%value", value: opaque(), type: opaque() }];
  return { ...made, bases: isNamed(type) ? [lower(type)] : [], members };
}

function declareType(node: PlainNode, lower: Lower): Ir {
  const [name, type] = [node.get("name")?.text ?? "", node.get("type")];
  if (!type) return opaque();
  const value = node.type === "type_alias" ? lower(type) : { ...lowerDefinition(name, type, lower), line: node.line };
  return assign(variable(name), value, node.line, "block");
}

export const TYPES: Lowerings<GoState> = {
  type_spec: declareType,
  type_alias: declareType,
  type_identifier: lowerName,
  package_identifier: lowerName,
  qualified_type: (node, lower) => member(lower(node.get("package")), node.get("name")?.text ?? "", node.line),
  pointer_type: lowerFirstChild,
  generic_type: lowerFirstChild,
  parenthesized_type: lowerFirstChild,
  type_elem: lowerFirstChild,
  interface_type: () => opaque(),
  function_type: () => opaque(),
  struct_type(node, lower) {
    if (!node.children[0]?.children.length) return opaque();
    const name = `%struct${node.start}`;
    const { unnamedStructs } = lower.state;
    if (!unnamedStructs.has(name))
      unnamedStructs.set(name, assign(variable(name), lowerStruct(name, node, lower), node.line, "block"));
    return variable(name);
  },
};
