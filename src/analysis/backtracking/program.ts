// A pattern as the instructions of a backtracking matcher.
import { type AST, RegExpParser } from "@eslint-community/regexpp";
import { Alphabet, type Atom, type CharSet } from "./alphabet.ts";

/** In JavaScript's syntax. A group whose name starts with ATOMIC gives back nothing that it has matched. */
export interface Pattern {
  source: string;
  flags: string;
}
export const ATOMIC = "atomic$";

/** Where the function that matches a pattern ties it to the text. */
export type Anchoring = "none" | "start" | "both";

/** An outermost repeat. One with a limit can be exponential, but adds nothing to a polynomial's degree. */
interface Loop {
  isRestart?: boolean;
}

export interface Consume {
  op: "consume";
  set: CharSet;
  step: 1 | -1;
  loop?: Loop;
  isEndless?: boolean;
}

export type Instruction =
  | Consume
  | { op: "fork"; first: number; second: number }
  | { op: "jump"; to: number }
  | { op: "edge"; side: -1 | 0; ofLine: boolean }
  | { op: "boundary"; negate: boolean }
  /** Runs the instructions that follow it, as far as their `match`, and goes on at `after`. */
  | { op: "inner"; after: number; kind: "ahead" | "behind" | "atomic"; negate: boolean }
  | { op: "note" | "progress" | "repeat-group"; register: number }
  | { op: "match" };

export interface Program {
  code: Instruction[];
  alphabet: Alphabet;
  /** Where each repeat's body begins. */
  heads: number[];
  word: CharSet;
  lineBreak: CharSet;
  /** The search goes on after each match. */
  isGlobal: boolean;
}

const MAX_INSTRUCTIONS = 12_000;
/** The parser recurses, and how deep it may would differ between machines. */
const MAX_GROUPS = 300;
/** A character's repeat with a greater limit is as good as endless. */
const ENDLESS = 10_000;
/** A group that may repeat this often is a loop. */
const MANY = 20;
/** Optional copies are few, or a limited repeat would pass for an endless one in the short texts that are tried. */
const [MAX_COPIES, MAX_OPTIONAL_COPIES] = [40, 4];

const isAtom = (node: AST.Element): node is Atom => node.type.includes("Character");

function isNullable(node: AST.Element): boolean {
  if (node.type === "Quantifier") return node.min === 0 || isNullable(node.element);
  if (node.type !== "Group" && node.type !== "CapturingGroup") return !isAtom(node);
  return node.alternatives.some(({ elements }) => elements.every(isNullable));
}

function startsAtEdge({ elements: [first] }: AST.Alternative): boolean {
  if (first?.type === "Group" || first?.type === "CapturingGroup") return first.alternatives.every(startsAtEdge);
  return first?.type === "Assertion" && first.kind === "start";
}

type Context = Pick<Consume, "step" | "loop" | "isEndless">;

class Compiler {
  readonly code: Instruction[] = [];
  readonly heads: number[] = [];
  /** Each group and repeat has two registers, for where it began and ended. */
  private readonly registers = new Map<AST.Node, number>();

  constructor(
    private readonly alphabet: Alphabet,
    private readonly isMultiline: boolean,
  ) {}

  emit<Made extends Instruction>(instruction: Made): Made {
    if (this.code.push(instruction) > MAX_INSTRUCTIONS) throw new SyntaxError("The pattern is too large");
    return instruction;
  }

  private registerOf(node: AST.Node): number {
    if (!this.registers.has(node)) this.registers.set(node, this.registers.size * 2);
    return this.registers.get(node) as number;
  }

  choices(alternatives: AST.Alternative[], context: Context): void {
    const exits = alternatives.flatMap(({ elements }, at) => {
      const fork = at < alternatives.length - 1 && this.emit({ op: "fork", first: this.code.length + 1, second: 0 });
      for (const each of context.step < 0 ? elements.toReversed() : elements) this.element(each, context);
      if (!fork) return [];
      fork.second = this.code.length + 1;
      return this.emit({ op: "jump", to: 0 });
    });
    for (const exit of exits) exit.to = this.code.length;
  }

  private inner(
    kind: "ahead" | "behind" | "atomic",
    negate: boolean,
    alternatives: AST.Alternative[],
    context: Context,
  ): void {
    const start = this.emit({ op: "inner", kind, negate, after: 0 });
    this.choices(alternatives, kind === "atomic" ? context : { step: kind === "ahead" ? 1 : -1 });
    this.emit({ op: "match" });
    start.after = this.code.length;
  }

  private assertion(node: AST.Assertion, context: Context): void {
    if (node.kind === "word") this.emit({ op: "boundary", negate: node.negate });
    else if (node.kind === "lookahead" || node.kind === "lookbehind")
      this.inner(node.kind === "lookahead" ? "ahead" : "behind", node.negate, node.alternatives, context);
    else this.emit({ op: "edge", side: node.kind === "start" ? -1 : 0, ofLine: this.isMultiline });
  }

  private group(node: AST.CapturingGroup, context: Context): void {
    const register = node.references.length > 0 ? this.registerOf(node) : undefined;
    if (register !== undefined) this.emit({ op: "note", register });
    if (node.name?.startsWith(ATOMIC)) this.inner("atomic", false, node.alternatives, context);
    else this.choices(node.alternatives, context);
    if (register !== undefined) this.emit({ op: "note", register: register + 1 });
  }

  private element(node: AST.Element, context: Context): void {
    const { step, loop, isEndless } = context;
    if (isAtom(node)) this.emit({ op: "consume", set: this.alphabet.setOf(node), step, loop, isEndless });
    else if (node.type === "Assertion") this.assertion(node, context);
    else if (node.type === "Quantifier") this.repeat(node, context);
    else if (node.type === "Group") this.choices(node.alternatives, context);
    else if (node.type === "CapturingGroup") this.group(node, context);
    else this.emit({ op: "repeat-group", register: this.registerOf([node.resolved].flat()[0] as AST.Node) });
  }

  private repeat(node: AST.Quantifier, outer: Context): void {
    const { element, min, max, greedy } = node;
    const isLoop = isAtom(element) ? max >= ENDLESS : max - min >= MANY;
    const mayBeEmpty = isNullable(element);
    const forks: [fork: { first: number; second: number }, again: number][] = [];
    const fork = (again: number): number => forks.push([this.emit({ op: "fork", first: 0, second: 0 }), again]);
    const optional = (context: Context): void => {
      if (mayBeEmpty) this.emit({ op: "note", register: this.registerOf(node) });
      this.element(element, context);
      if (mayBeEmpty) this.emit({ op: "progress", register: this.registerOf(node) });
    };
    const entersLoop = isLoop && min > 0 && !mayBeEmpty;
    for (let copy = entersLoop ? 1 : 0; copy < Math.min(min, MAX_COPIES); copy++) this.element(element, outer);
    if (isLoop) {
      if (!entersLoop) fork(this.code.length + 1);
      const head = this.code.length;
      this.heads.push(head);
      optional({ ...outer, loop: outer.loop ?? {}, isEndless: outer.isEndless || max >= ENDLESS });
      fork(head);
    } else
      for (let copy = 0; copy < Math.min(max - min, MAX_OPTIONAL_COPIES); copy++) {
        fork(this.code.length + 1);
        optional(outer);
      }
    for (const [each, again] of forks)
      [each.first, each.second] = greedy ? [again, this.code.length] : [this.code.length, again];
  }
}

function build({ source, flags }: Pattern, anchoring: Anchoring): Program {
  const modes = { unicode: flags.includes("u"), unicodeSets: flags.includes("v") };
  const tree = new RegExpParser().parsePattern(source, 0, source.length, modes);
  const alphabet = new Alphabet(tree, flags);
  const compiler = new Compiler(alphabet, flags.includes("m"));
  const isTied = flags.includes("y") || (!flags.includes("m") && tree.alternatives.every(startsAtEdge));
  // A search is a match after any number of characters.
  if (anchoring === "none" && !isTied) {
    compiler.emit({ op: "fork", first: 3, second: 1 });
    compiler.heads.push(1);
    const set = alphabet.matching("[^]");
    compiler.emit({ op: "consume", set, step: 1, loop: { isRestart: true }, isEndless: true });
    compiler.emit({ op: "jump", to: 0 });
  }
  compiler.choices(tree.alternatives, { step: 1 });
  if (anchoring === "both") compiler.emit({ op: "edge", side: 0, ofLine: false });
  compiler.emit({ op: "match" });
  const { code, heads } = compiler;
  const [word, lineBreak] = [alphabet.matching("\\w"), alphabet.matching("[\\n\\r\\u2028]")];
  return { code, heads, alphabet, word, lineBreak, isGlobal: flags.includes("g") };
}

/** Undefined for a pattern that does not parse, or is too large. */
export function compile(pattern: Pattern, anchoring: Anchoring): Program | undefined {
  if (pattern.source.split("(").length > MAX_GROUPS) return undefined;
  try {
    return build(pattern, anchoring);
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}
