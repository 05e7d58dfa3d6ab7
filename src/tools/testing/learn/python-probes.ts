import type { Node } from "web-tree-sitter";
import { isTestPath } from "../../../languages/roles.ts";
import { withSyntax } from "../../../languages/syntax/parse.ts";
import { functionLine } from "../selection/skeleton.ts";
import type { Insertion, Prober, Source } from "./probes.ts";

const NO_RECORDER = 'type("", (), {"__getattr__": lambda *_: lambda *_: None})()';
const FIND_RECORDER = `__sentinel__ = getattr(__import__("sys"), "_sentinel", None) or ${NO_RECORDER}`;
const BRANCHING = /^(if|for|while|try|with|match)_statement$/;
const RECEIVER = /^(?:self|cls)\b/;
const DEFINITION = /_definition$/;

const statementsOf = (block: Node): Node[] => block.namedChildren.filter(({ type }) => type !== "comment");
const lineOf = (node: Node): number => node.startPosition.row + 1;

function isDocstring(node: Node | undefined): boolean {
  return node?.type === "expression_statement" && /string$/.test(node.firstChild?.type ?? "");
}

/** A simple statement can share its line; a compound one must start its own. */
function before(statement: Node, code: string, text: string): Insertion {
  const at = statement.startIndex;
  const indent = text.slice(text.lastIndexOf("\n", at) + 1, at).replace("\uFEFF", "");
  return [at, BRANCHING.test(statement.type) || DEFINITION.test(statement.type) ? `${code}\n${indent}` : `${code}; `];
}

/** The bodies of a branching statement and of its clauses. */
function blocksOf(statement: Node): Node[] {
  return statement.namedChildren.flatMap((child) => {
    if (child.type === "block") return statement.type === "match_statement" ? blocksOf(child) : child;
    return /^(elif|else|except|finally|case)_/.test(child.type) ? blocksOf(child) : [];
  });
}

/** Statements that are reached together: up to and including one that branches. */
function straightRuns(block: Node): Node[][] {
  const runs: Node[][] = [[]];
  for (const statement of statementsOf(block)) {
    runs.at(-1)?.push(statement);
    if (BRANCHING.test(statement.type)) runs.push([]);
  }
  return runs.filter((run) => run.length > 0);
}

function functionInsertions(body: Node, { path, text, isTest, probe }: Source): Insertion[] {
  const line = functionLine(body);
  const numberOf = (run: Node[]): number => probe(["run", path, line, run.map(lineOf)]);
  const nested = (run: Node[]): Node[][] =>
    run
      .filter(({ type }) => BRANCHING.test(type))
      .flatMap(blocksOf)
      .flatMap(straightRuns)
      .flatMap((inner) => [inner, ...nested(inner)]);
  const [opening = [], ...later] = isTest ? [statementsOf(body).slice(0, 2)] : straightRuns(body);
  const [first, second] = opening;
  if (!first) return [];

  // The recorder's answer lives in a local variable until the call ends, unless the function looks at its locals.
  const keep = /\b(locals|vars)\(\)/.test(text.slice(body.startIndex, body.endIndex)) ? "" : "__sentinel_call__ = ";
  const parameters = body.parent?.childForFieldName("parameters")?.namedChildren ?? [];
  const receiver = RECEIVER.exec(parameters.find(({ type }) => type !== "comment")?.text ?? "");
  const enter = `${keep}__sentinel__.call(${[numberOf(opening), ...(receiver ?? [])].join(", ")})`;
  const start = isDocstring(first) ? second : first;
  const rest = isTest ? [] : [...later, ...nested([...opening, ...later.flat()])];
  return [
    start ? before(start, enter, text) : [first.endIndex, `; ${enter}`],
    ...rest.map((run) => before(run[0] as Node, `__sentinel__.hit(${numberOf(run)})`, text)),
  ];
}

/** What runs while a generator is suspended is not the generator's work. */
function releaseBefore(pause: Node, { text }: Source): Insertion[] {
  let statement: Node | null = pause;
  while (statement && statement.parent?.type !== "block") statement = statement.parent;
  return statement ? [before(statement, "__sentinel_call__ = None", text)] : [];
}

/** Probes around each module, and at the start of each function and of each straight run of its statements. */
export const pythonProber: Prober = {
  files: /\.py$/,
  insertions: (file) =>
    withSyntax("python", file.text, ({ root, query }) => {
      if (root.hasError) return [];
      // A module with doctests is a test file, but other tests use it function by function.
      const source = { ...file, isTest: file.isTest && isTestPath(file.path) };
      const { path, text, isTest, probe } = source;
      const name = JSON.stringify(path);
      // Only the starts of a test file's functions are probed, so any change to it counts as one to all of it.
      const load = `${FIND_RECORDER}; __sentinel__.load(${isTest ? probe(["read", path]) : probe()}, ${name})`;
      const first = statementsOf(root).find(
        (statement, index) => statement.type !== "future_import_statement" && !(index === 0 && isDocstring(statement)),
      );
      const bodies = query("(function_definition body: (block) @body)").captures(root);
      return [
        first ? before(first, load, text) : [text.length, `\n${load}`],
        ...bodies.flatMap(({ node }) => functionInsertions(node, source)),
        ...query("(yield) @pause")
          .captures(root)
          .flatMap(({ node }) => releaseBefore(node, source)),
        [text.length, `\n__sentinel__.loaded(${name})\n`],
      ];
    }),
};
