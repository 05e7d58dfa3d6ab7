import { type Ir, opaque, SERVER_ACTION, sequence, variable } from "../../../analysis/ir.ts";
import type { PlainNode } from "../../syntax/plain-tree.ts";
import { declare, decoratorsOf, type Lower, stringValue } from "./lower-expressions.ts";

export function isServerCode(body: PlainNode | undefined): boolean {
  const directive = body?.children[0]?.children[0];
  return directive?.type === "string" && stringValue(directive) === SERVER_ACTION;
}

export function lowerImport(node: PlainNode): Ir {
  const [clause] = node.children;
  const source = node.get("source") ?? clause?.get("source");
  if (!source || clause === source) return opaque();
  const take = (local: PlainNode | undefined, name?: string): Ir =>
    declare(local?.text ?? "", { kind: "import", specifier: stringValue(source), name }, node.line);
  const bindings = (clause?.children ?? []).flatMap((part) => {
    if (part.type === "identifier") return take(part, "default");
    if (part.type === "namespace_import") return take(part.children[0]);
    return part.ofType("import_specifier").map((each) => take(each.children.at(-1), each.get("name")?.text));
  });
  return sequence(bindings);
}

export function lowerExport(node: PlainNode, lower: Lower): Ir {
  const [source, declaration] = [node.get("source"), node.get("declaration")];
  const exported = (name: string, value: Ir): Ir => declare(name, value, node.line);
  if (declaration) {
    const lowered = lower(declaration);
    if (lowered.kind === "assign" && lowered.value.kind === "class")
      lowered.value.decorators ??= decoratorsOf(node, lower);
    if (lower.state.exportsActions && lowered.kind === "assign" && lowered.value.kind === "function")
      lowered.value.decorators = [variable(SERVER_ACTION)];
    return node.tokens.includes("default") ? exported("default", lowered) : lowered;
  }
  const from = (name?: string): Ir =>
    source ? { kind: "import", specifier: stringValue(source), name } : variable(name ?? "");
  const [clause] = node.children;
  if (clause?.type === "namespace_export") return exported(clause.children[0]?.text ?? "", from());
  if (clause?.type !== "export_clause") return source ? from("*") : exported("default", lower(node.children.at(-1)));
  const renamed = clause.children.filter((each) => source || each.get("alias"));
  return sequence(
    renamed.map((each) => exported(each.children.at(-1)?.text ?? "default", from(each.get("name")?.text))),
  );
}

/** The names of the values that a statement declares. */
export function declaredNames(node: PlainNode): string[] {
  const declaration = node.get("declaration") ?? node;
  if (/^(interface|type_alias|ambient)_|^function_signature$/.test(declaration.type)) return [];
  const declarators = declaration.ofType("variable_declarator");
  return (declarators.length > 0 ? declarators : [declaration]).flatMap((each) => each.get("name")?.text ?? []);
}

/** The names that a statement exports, as `lowerExport` declares them. */
export function exportedNames(node: PlainNode): string[] {
  if (node.type !== "export_statement") return [];
  if (node.get("declaration")) return node.tokens.includes("default") ? ["default"] : declaredNames(node);
  const [clause] = node.children;
  if (clause?.type === "namespace_export") return [clause.children[0]?.text ?? ""];
  if (clause?.type !== "export_clause") return node.get("source") ? [] : ["default"];
  return clause.children.map((each) => each.children.at(-1)?.text ?? "default");
}
