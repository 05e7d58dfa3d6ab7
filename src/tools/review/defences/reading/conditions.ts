import { childrenOf, dottedName, type Ir } from "../../../../analysis/ir.ts";
import { anyWord, isTemporary, pathOf, spelled, wordsOf } from "./spelling.ts";
import { definitionOf, type Unit } from "./units.ts";

/** One thing that must hold for the code to go on. Any of its tests will do. */
export type Clause = Ir[];

const MAX_DEPTH = 12;
const VERDICT = /^(valid|isValid|is_valid|ok|success|error|allowed|safe)$/;
const isConstant = (node: Ir): boolean => node.kind === "literal" && [null, true, false].includes(node.value as null);

/** The expression that a test stands for, where a variable only carries its result. */
function behind(unit: Unit, node: Ir, line: number): Ir | undefined {
  if (node.kind === "sequence") return node.body.at(-1);
  if (node.kind === "assign") return node.value;
  if (node.kind === "member") return VERDICT.test(node.name) ? behind(unit, node.object, line) : undefined;
  // The first of several results, as in `ok, reason = check(value)`.
  if (node.kind === "index" && isTemporary(pathOf(node.object) ?? "_") && spelled(node.key) === "0")
    return behind(unit, node.object, line);
  if (node.kind === "operator") return node.operator === "result" ? node.operands[0] : undefined;
  const value =
    node.kind === "name" ? unit.definitions.has(node.name) && definitionOf(unit, node.name, line)?.value : 0;
  return value && (value.kind === "call" || value.kind === "operator") ? value : undefined;
}

/** What it takes for `test` to come out as `wanted`. */
export function clausesOf(unit: Unit, test: Ir, wanted: boolean, line: number): Clause[] {
  const seen = new Set<Ir>();
  function split(node: Ir, isTrue: boolean, depth: number): Clause[] {
    if (depth > MAX_DEPTH || seen.has(node)) return [[node]];
    seen.add(node);
    const inner = behind(unit, node, line);
    if (inner) return split(inner, isTrue, depth + 1);
    if (node.kind !== "operator") return node.kind === "literal" ? [] : [[node]];
    const { operator, operands } = node;
    const [first, second] = operands;
    if (operator === "not" && first) return split(first, !isTrue, depth + 1);
    if (first && second && ["==", "!="].includes(operator) && isConstant(second)) {
      const keeps = (operator === "==") === (second.kind === "literal" && second.value === true);
      return split(first, keeps === isTrue, depth + 1);
    }
    if (operator !== "and" && operator !== "or") return [[node]];
    const parts = operands.flatMap((operand) => split(operand, isTrue, depth + 1));
    return (operator === "and") === isTrue ? parts : [parts.flat()];
  }
  return split(test, wanted, 0);
}

const STOPS =
  /(^|\.)(abort\w{0,20}|panic|exit|Fatalf?|throw\w{0,20}|raise\w{0,20}|reject|fail|sendError|deny\w{0,20})$/i;

/** The statement by which a branch leaves, if it always does. */
export function exitOf(node: Ir | undefined): Ir | undefined {
  if (node?.kind === "sequence") return node.body.slice(-3).map(exitOf).find(Boolean);
  if (node?.kind === "call") return STOPS.test(dottedName(node)) ? node : undefined;
  return node?.kind === "return" || node?.kind === "jump" ? node : undefined;
}

const MAX_SAID = 60;

/** The names, numbers and messages in a branch. */
export function saidIn(branch: Ir): string {
  const [nodes, said]: [Ir[], string[]] = [[branch], []];
  for (let at = 0; at < MAX_SAID && at < nodes.length; at++) {
    const node = nodes[at] as Ir;
    if (node.kind === "literal") said.push(String(node.value));
    else if (node.kind === "call") said.push(dottedName(node));
    else if (node.kind === "jump") said.push(node.to);
    else if (node.kind === "member" || (node.kind === "name" && /^[A-Z]|^err./.test(node.name))) said.push(node.name);
    nodes.push(...childrenOf(node).slice(0, MAX_SAID));
  }
  return wordsOf(said.join(" "));
}

export const COMPLAINS = anyWord(
  "throw errors? errorf err exception invalid abort reject bad 4\\d\\d 500 fail failed forbidden denied unauthori[sz]ed not_found",
);

/** Whether a branch does no more than record or send an error. */
export function onlyComplains(branch: Ir): boolean {
  const statements = branch.kind === "sequence" ? branch.body : [branch];
  const isReport = (node: Ir): boolean =>
    node.kind === "call" && !/^(log|logger|console|slog)\./i.test(dottedName(node));
  return statements.length < 3 && statements.every(isReport) && COMPLAINS.test(saidIn(branch));
}

const SPOTS_HARM = anyWord(`invalid unsafe insecure illegal blocked denied forbidden disallowed banned blacklisted
  dangerous malicious evil bad private internal loopback reserved restricted traversal outside escapes polluted
  external local_(?:host|hostname|ip|address|network) non_public symlink sensitive`);

/** Whether a function answers true for what must be refused. */
export const spotsHarm = ({ name }: Unit): boolean => SPOTS_HARM.test(wordsOf(name));

/** Whether a branch only answers that all is well, so that taking it away refuses more. */
export function accepts(unit: Unit, exit: Ir): boolean {
  if (exit.kind !== "return" || !exit.value) return false;
  const answer =
    exit.value.kind === "operator" && exit.value.operator === "results" ? exit.value.operands[0] : exit.value;
  return answer !== undefined && spelled(answer) === String(!spotsHarm(unit));
}
