import { Language, type Node, Parser, Query } from "web-tree-sitter";
import { packagePath } from "../../config/package.ts";
import type { Grammar } from "../names.ts";

/** Parsing takes about a second for 3 MB, and a tree some thirty times the size of its text. */
export const MAX_PARSE_BYTES = 4 * 1024 * 1024;
const PARSE_LIMIT_MS = 30_000;

/** Terraform is parsed too, though it is no language of the engine. */
type Parsed = Grammar | "hcl";

export interface Syntax<Name extends Parsed = Grammar> {
  grammar: Name;
  text: string;
  root: Node;
  /** Compiles `source` for this grammar, once. */
  query(source: string): Query;
}

interface LoadedGrammar extends Pick<Syntax, "query"> {
  parser: Parser;
}

let runtime: Promise<void> | undefined;
const loaded = new Map<Parsed, Promise<LoadedGrammar>>();

async function load(grammar: Parsed): Promise<LoadedGrammar> {
  runtime ??= Parser.init();
  await runtime;
  const language = await Language.load(packagePath(`dist/grammars/tree-sitter-${grammar}.wasm`));
  const queries = new Map<string, Query>();
  const query = (source: string): Query => {
    const compiled = queries.get(source) ?? new Query(language, source);
    queries.set(source, compiled);
    return compiled;
  };
  return { parser: new Parser().setLanguage(language), query };
}

/** The caller must delete the tree. */
export async function parseSyntax<Name extends Parsed>(grammar: Name, text: string): Promise<Syntax<Name>> {
  const loading = loaded.get(grammar) ?? load(grammar);
  loaded.set(grammar, loading);
  const { parser, query } = await loading;

  const deadline = performance.now() + PARSE_LIMIT_MS;
  const tree = parser.parse(text, null, { progressCallback: () => performance.now() > deadline });
  if (!tree) {
    parser.reset();
    throw new Error(`parsing took more than ${PARSE_LIMIT_MS / 1000} s`);
  }
  return { grammar, text, root: tree.rootNode, query };
}

/** Parses `text` and hands its tree to `read`, which must keep no node: the tree is freed when it returns. */
export async function withSyntax<Name extends Parsed, Result>(
  grammar: Name,
  text: string,
  read: (syntax: Syntax<Name>) => Result,
): Promise<Result> {
  const syntax = await parseSyntax(grammar, text);
  try {
    return read(syntax);
  } finally {
    syntax.root.tree.delete();
  }
}

const MINIFIED_LINE_LENGTH = 200;

export function isMinified(text: string): boolean {
  return text.length > MINIFIED_LINE_LENGTH * (text.split("\n").length + 1);
}
