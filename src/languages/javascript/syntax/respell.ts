import { createRequire } from "node:module";
import type { ParserPlugin } from "@babel/parser";
import type { Grammar } from "../../names.ts";
import { editsFor, type Faulty, type Respelling, type TextEdit, withEdits } from "../../syntax/respelling.ts";

/** A node of Babel's tree. Babel keeps up with the language, so it is asked where the newer forms stand. */
interface BabelNode {
  type: string;
  start: number;
  end: number;
  [field: string]: unknown;
}

type NodeEdits = (node: BabelNode, source: Faulty) => TextEdit[];

const PROPOSALS: ParserPlugin[] = [
  "decoratorAutoAccessors",
  "deferredImportEvaluation",
  "sourcePhaseImports",
  "deprecatedImportAssert",
  "exportDefaultFrom",
];

const isNode = (value: unknown): value is BabelNode => typeof (value as BabelNode | null)?.type === "string";
const replaced = ({ start, end }: Pick<BabelNode, "start" | "end">, text: string): TextEdit[] => [{ start, end, text }];
const emptied: NodeEdits = ({ start, end }) => replaced({ start: start + 1, end: end - 1 }, "");

/** Rewrites the first match among a node's characters. */
function within(
  { start, end }: Pick<BabelNode, "start" | "end">,
  { text }: Faulty,
  pattern: RegExp,
  fresh: string,
): TextEdit[] {
  const match = pattern.exec(text.slice(start, Math.min(end, start + 400)));
  return match ? replaced({ start: start + match.index, end: start + match.index + match[0].length }, fresh) : [];
}

/** For what tells the rules something, and so is given up only where it does not parse. */
const atFault =
  (edits: NodeEdits): NodeEdits =>
  (node, source) =>
    source.isAtFault(node.start, node.end) ? edits(node, source) : [];

const moduleStatement: NodeEdits = (node, source) => [
  ...(isNode(node.source) && (node.attributes as unknown[] | undefined)?.length
    ? replaced({ start: node.source.end, end: node.end }, ";")
    : []),
  ...(node.phase ? within(node, source, /\b(defer|source)\b/, "") : []),
  ...within(node, source, /^export\s+type\s*\*/, "export *"),
];

const classField = atFault((node, source) => {
  const decorated = (node.decorators as BabelNode[] | undefined)?.at(-1)?.end ?? node.start;
  const modifiers = { start: decorated, end: (node.key as BabelNode).start - (node.computed ? 1 : 0) };
  return replaced(modifiers, source.text.slice(modifiers.start, modifiers.end).includes("static") ? " static " : " ");
});

const withoutAmpersands: NodeEdits = ({ start, end }, { text }) =>
  [...text.slice(start, end).matchAll(/&/g)].map(({ index }) => ({
    start: start + index,
    end: start + index + 1,
    text: "+",
  }));

const anyType = atFault((node) => replaced(node, "any"));
const noMember = atFault((node) => replaced(node, ""));

const EDITS: Record<string, NodeEdits> = {
  ImportDeclaration: moduleStatement,
  ExportAllDeclaration: moduleStatement,
  ExportNamedDeclaration: moduleStatement,
  ExportDefaultSpecifier: (node, { text }) =>
    /^\s*from\b/.test(text.slice(node.end, node.end + 80))
      ? replaced(node, `{ default as ${text.slice(node.start, node.end)} }`)
      : [],
  ImportExpression: (node, source) => (node.phase ? within(node, source, /\.\s*(defer|source)/, "") : []),
  VariableDeclaration: atFault((node, source) => within(node, source, /^(await\s+)?using\b/, "const")),
  ClassProperty: classField,
  ClassAccessorProperty: classField,
  JSXText: atFault(withoutAmpersands),
  JSXAttribute: atFault(({ value }, source) =>
    isNode(value) && value.type === "StringLiteral" ? withoutAmpersands(value, source) : [],
  ),
  // After a tag's name, the grammar takes the attribute `in` for the operator.
  JSXIdentifier: atFault((node) => (node.name === "in" ? replaced(node, "_in") : [])),
  TaggedTemplateExpression: ({ typeParameters }) => (isNode(typeParameters) ? replaced(typeParameters, "") : []),
  TSInterfaceBody: emptied,
  TSTypeAliasDeclaration: ({ typeAnnotation, end }) =>
    replaced({ start: (typeAnnotation as BabelNode).start, end }, "any;"),
  TSTypeParameterDeclaration: atFault((node) => replaced(node, "")),
  TSModuleDeclaration: (node, source) =>
    node.declare && isNode(node.body) && node.body.type === "TSModuleBlock" ? emptied(node.body, source) : [],
  TSImportType: (node) => replaced(node, "Imported"),
  TSTypeLiteral: anyType,
  TSFunctionType: anyType,
  TSTupleType: anyType,
  TSMappedType: anyType,
  TSConditionalType: anyType,
  TSIndexSignature: noMember,
  TSDeclareMethod: noMember,
};

/** Names that the grammar takes for keywords. */
const RESERVED = new Set(["using", "unique"]);

function editsIn(program: BabelNode, source: Faulty): TextEdit[] {
  const edits: TextEdit[] = [];
  const reserved: BabelNode[] = [];
  const queue = [program];
  for (const node of queue) {
    for (const edit of EDITS[node.type]?.(node, source) ?? []) edits.push(edit);
    if (node.type === "Identifier" && RESERVED.has(node.name as string)) reserved.push(node);
    for (const child of Object.values(node).flat()) if (isNode(child)) queue.push(child);
  }
  const clashing = new Set(reserved.filter(({ start, end }) => source.isAtFault(start, end)).map(({ name }) => name));
  const renames = reserved
    .filter(({ name }) => clashing.has(name))
    .map(({ start }) => ({ start, end: start, text: "_" }));
  return [...edits, ...renames];
}

async function babelTree(grammar: Grammar, text: string): Promise<BabelNode | undefined> {
  const { parse } = await import("@babel/parser");
  const dialect: ParserPlugin[] =
    grammar === "javascript" ? ["jsx"] : grammar === "tsx" ? ["typescript", "jsx"] : ["typescript"];
  for (const decorators of ["decorators", "decorators-legacy"] as const) {
    try {
      const plugins = [...dialect, decorators, ...PROPOSALS];
      const options = { errorRecovery: true, attachComment: false, createImportExpressions: true };
      return parse(text, { ...options, sourceType: "unambiguous", allowAwaitOutsideFunction: true, plugins })
        .program as unknown as BabelNode;
    } catch {
      // It is not valid with this kind of decorator.
    }
  }
  return undefined;
}

/** What is left of Flow once its types are gone. */
const FLOW_FORMS: Respelling[] = [
  [/\b(?:component|hook)(?= \w{1,200} {0,80}\()/g, "function"],
  [/\brenders[?*]? [\w.]{1,200}(?= {0,80}\{)/g, ""],
  [/\benum \w{1,200}(?: of \w{1,9})? \{[^{}]{0,9000}\}/g, ";"],
  [/\bdeclare (?=module\.exports)/g, ""],
];

function withoutFlowTypes(text: string): string {
  const removeTypes: (text: string, options: object) => object = createRequire(import.meta.url)("flow-remove-types");
  try {
    return removeTypes(text, { all: true }).toString();
  } catch {
    return text;
  }
}

export async function respellScript(source: Faulty, grammar: Grammar): Promise<string> {
  const { text } = source;
  const program = await babelTree(grammar, text);
  const respelled = program ? withEdits(text, editsIn(program, source)) : text;
  if (respelled !== text || grammar !== "javascript") return respelled;
  const untyped = withoutFlowTypes(text);
  return untyped === text ? withEdits(text, editsFor(source, FLOW_FORMS)) : untyped;
}
