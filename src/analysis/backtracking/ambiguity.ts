// Finds text that a pattern can read in many ways. Assertions are taken to hold, so each find has yet to be tried.
import type { Consume, Program } from "./program.ts";

/** Each item is the set of characters that may stand there. */
type Word = bigint[];

export interface Suspect {
  /** One repeat reads the pump in two ways; two repeats share it; or a repeat reads it again from each start. */
  cause: "nested" | "shared" | "restart";
  prefix: Word;
  pump: Word;
  /** What the repeat would read next. */
  goesOn: bigint;
}

const MAX_WORK = 150_000;
const MAX_PER_REPEAT = 3;

interface Visit {
  states: number[];
  read?: bigint;
  from?: Visit;
}

function wordTo(visit: Visit): Word {
  const word: Word = [];
  for (let each: Visit | undefined = visit; each?.read !== undefined; each = each.from) word.push(each.read);
  return word.reverse();
}

/** A state is an instruction that consumes a character. */
class Automaton {
  private work = 0;
  private readonly closures = new Map<number, number[]>();

  constructor(private readonly program: Program) {}

  at(state: number): Consume {
    return this.program.code[state] as Consume;
  }

  /** The states that an instruction leads to. One that it leads to in several ways is listed twice. */
  from(start: number): number[] {
    const known = this.closures.get(start);
    if (known) return known;
    const [states, visits, unseen]: [number[], Map<number, number>, number[]] = [[], new Map(), [start]];
    for (let next = unseen.pop(); next !== undefined && this.work++ < MAX_WORK; next = unseen.pop()) {
      const [instruction, count] = [this.program.code[next], visits.get(next) ?? 0];
      if (!instruction || count >= 2) continue;
      visits.set(next, count + 1);
      if (instruction.op === "consume") states.push(next);
      else if (instruction.op === "fork") unseen.push(instruction.second, instruction.first);
      else if (instruction.op === "jump") unseen.push(instruction.to);
      else if (instruction.op === "inner") {
        if (instruction.kind !== "atomic") unseen.push(instruction.after);
        if (instruction.kind !== "behind") unseen.push(next + 1);
      } else if (instruction.op !== "match" || this.atomicEnds.has(next + 1)) unseen.push(next + 1);
    }
    this.closures.set(start, states);
    return states;
  }

  private ends?: Set<number>;
  private get atomicEnds(): Set<number> {
    this.ends ??= new Set(
      this.program.code.flatMap((each) => (each.op === "inner" && each.kind === "atomic" ? each.after : [])),
    );
    return this.ends;
  }

  /** The states after one, within its own repeat. */
  around(state: number): number[] {
    return this.from(state + 1).filter((next) => this.at(next).loop === this.at(state).loop);
  }

  /** Every way to go on from several states at once, such that all can read one character. */
  private together(options: number[][]): number[][] {
    let partial: [number[], bigint][] = [[[], -1n]];
    for (const states of options) {
      const longer: typeof partial = [];
      for (const [chosen, bits] of partial)
        for (const state of this.work < MAX_WORK ? states : []) {
          this.work++;
          const shared = bits & this.at(state).set.bits;
          if (shared) longer.push([[...chosen, state], shared]);
        }
      partial = longer;
    }
    return partial.map(([states]) => states);
  }

  /** The shortest word that leads several states, in step, to a goal. */
  search(
    starts: number[][],
    onward: (states: number[]) => number[][],
    isGoal: (states: number[]) => boolean,
  ): { word: Word; states: number[] } | undefined {
    const queue: Visit[] = starts.map((states) => ({ states }));
    const seen = new Set(starts.map(String));
    for (const from of queue) {
      const read = from.states.reduce((bits, state) => bits & this.at(state).set.bits, -1n);
      for (const states of read ? this.together(onward(from.states)) : []) {
        const visit = { states, read, from };
        if (isGoal(states)) return { word: wordTo(visit), states };
        if (seen.size < seen.add(String(states)).size) queue.push(visit);
      }
    }
    return undefined;
  }

  path(starts: number[], goal: number, isWithinRepeat = false): Word | undefined {
    if (starts.includes(goal)) return [];
    const onward = ([state = 0]: number[]): number[][] => [isWithinRepeat ? this.around(state) : this.from(state + 1)];
    const singles = starts.map((state) => [state]);
    return this.search(singles, onward, ([state]) => state === goal)?.word;
  }

  /** The words that lead from a state back to it in two ways. */
  *twoWaysAround(state: number): Generator<Word> {
    const next = this.around(state);
    const onward = (states: number[]): number[][] => states.map((each) => this.around(each));
    for (const [at, one] of next.entries())
      for (const other of next.slice(at + 1)) {
        if (this.work++ > MAX_WORK) return;
        const met =
          one === other ? { word: [], states: [one] } : this.search([[one, other]], onward, ([a, b]) => a === b);
        const back = met && this.path(met.states.slice(0, 1), state, true);
        if (back) yield [this.at(state).set.bits, ...met.word, ...back];
      }
  }

  /** A word that leads each of two states back to itself, and also the first to the second. */
  sharedBy(first: number, second: number): Word | undefined {
    if (this.work++ > MAX_WORK) return undefined;
    const onward = ([a = 0, b = 0, c = 0]: number[]): number[][] => [this.around(a), this.from(b + 1), this.around(c)];
    const isGoal = ([a, b, c]: number[]): boolean => a === first && b === second && c === second;
    return this.search([[first, first, second]], onward, isGoal)?.word;
  }
}

/** The worst kinds first. */
export function* suspectsIn(program: Program): Generator<Suspect> {
  const automaton = new Automaton(program);
  const looping = program.code.flatMap((each, at) => (each.op === "consume" && each.loop && each.step > 0 ? at : []));
  const found = new Map<unknown, number>();
  const isWanted = (key: unknown): boolean => (found.get(key) ?? 0) < MAX_PER_REPEAT;
  function* suspect(cause: Suspect["cause"], key: unknown, start: number, end: number, pump: Word): Generator<Suspect> {
    found.set(key, (found.get(key) ?? 0) + 1);
    const prefix = automaton.path(automaton.from(0), start);
    const goesOn = [end, ...automaton.from(end + 1)].reduce((bits, next) => bits | automaton.at(next).set.bits, 0n);
    if (prefix) yield { cause, prefix, pump, goesOn };
  }

  for (const state of looping) {
    const { loop } = automaton.at(state);
    for (const pump of isWanted(loop) ? automaton.twoWaysAround(state) : []) {
      yield* suspect("nested", loop, state, state, pump);
      if (!isWanted(loop)) break;
    }
  }
  const endless = new Set(looping.filter((state) => automaton.at(state).isEndless));
  // A pump can always be turned so that it begins where the first repeat's body does.
  const heads = [...new Set(program.heads.flatMap((head) => automaton.from(head)))].filter((head) => endless.has(head));
  for (const first of heads.sort((a, b) => b - a)) {
    const { loop, set } = automaton.at(first);
    found.clear();
    for (const second of endless) {
      const other = automaton.at(second);
      if (second < first || other.loop === loop || !(set.bits & other.set.bits) || !isWanted(other.loop)) continue;
      const pump = automaton.sharedBy(first, second);
      if (pump) yield* suspect(loop?.isRestart ? "restart" : "shared", other.loop, first, second, pump);
    }
  }
}
