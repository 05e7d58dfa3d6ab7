import type { Field, Step } from "./workflow.ts";

/** A context whose value can end up in a field. */
export interface Reference {
  /** Lower case, with indexes as `*`: `github.event.commits.*.message`. */
  path: string;
  line: number;
  /** The line of the `env` entry that it came through. */
  via?: number;
}

const EXPRESSION = /\$\{\{((?:[^{}]|\{\d+\}){1,2000})\}\}/g;
const OPERAND = /[\w.*-]{0,200}/.source;
/** Uses of a value that yield a boolean or a hash, and never the value. */
const TESTS = [
  /\b(contains|startswith|endswith|hashfiles)\((?:[^()]|\([^()]*\))*\)/g,
  new RegExp(`(?<![\\w.*-])${OPERAND} ?(==|!=|<=?|>=?) ?${OPERAND}`, "g"),
  new RegExp(`! ?${OPERAND}|(?<![\\w.*-])${OPERAND} ?&&`, "g"),
];

function pathsOf(expression: string): string[] {
  const plain = expression
    .toLowerCase()
    .replaceAll(/\s+/g, " ")
    .replaceAll(/\[ ?'([\w-]+)' ?\]/g, ".$1")
    .replaceAll(/\[[^[\]]*\]/g, ".*")
    .replaceAll(/'[^']*'/g, "0");
  const values = TESTS.reduce((text, test) => text.replaceAll(test, " "), plain);
  // An object prints as "Object" unless it is written out whole, which the trailing `.**` stands for.
  return values.replaceAll(/tojson\( ?([\w.*-]+) ?\)/g, "$1 $1.**").match(/\b(github|env)\b[\w.*-]*/g) ?? [];
}

function ownReferences({ source, lineAt }: Field): Reference[] {
  return [...source.matchAll(EXPRESSION)].flatMap(({ 1: expression = "", index }) =>
    pathsOf(expression).map((path) => ({ path, line: lineAt(index) })),
  );
}

/** What GitHub pastes into `field` before the step runs, directly or through `${{ env.NAME }}`. */
export function referencesOf(field: Field, step: Step): Reference[] {
  return ownReferences(field).flatMap((reference) => {
    const variable = reference.path.startsWith("env.") ? step.env(reference.path.slice("env.".length)) : undefined;
    if (!variable) return [reference];
    return ownReferences(variable).map(({ path, line }) => ({ path, line: reference.line, via: line }));
  });
}
