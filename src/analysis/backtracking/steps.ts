// Counts the steps of a match. A count, unlike a time, is the same on every machine.
import type { Instruction, Program } from "./program.ts";

const FAILED = -1;

class Matcher {
  steps = 0;
  private readonly registers: number[] = [];

  constructor(
    private readonly program: Program,
    private readonly text: number[],
    private readonly limit: number,
  ) {}

  /** The position after an instruction that makes no choice. */
  private advance(instruction: Instruction, at: number): number {
    const { text, registers, program } = this;
    const holds = ({ has }: Program["word"], position: number): boolean => has[text[position] ?? -1] === true;
    switch (instruction.op) {
      case "edge": {
        const beside = at + instruction.side;
        return text[beside] === undefined || (instruction.ofLine && holds(program.lineBreak, beside)) ? at : FAILED;
      }
      case "boundary":
        return (holds(program.word, at - 1) === holds(program.word, at)) === instruction.negate ? at : FAILED;
      case "progress":
        return registers[instruction.register] === at ? FAILED : at;
      case "repeat-group": {
        const group = text.slice(registers[instruction.register] ?? 0, registers[instruction.register + 1] ?? 0);
        return group.every((character, offset) => text[at + offset] === character) ? at + group.length : FAILED;
      }
      default:
        return at;
    }
  }

  /** Where the match that begins at this instruction and position ends. */
  run(start: number, from: number): number {
    const { text, registers, limit } = this;
    // Pairs: an instruction and a position to go back to, or the complement of a register and its old value.
    const trail: number[] = [];
    for (let [next, at] = [start, from]; ++this.steps < limit; ) {
      const instruction = this.program.code[next++] as Instruction;
      if (instruction.op === "consume") {
        const position = instruction.step < 0 ? at - 1 : at;
        const fits = position >= 0 && position < text.length && instruction.set.has[text[position] as number];
        at = fits ? at + instruction.step : FAILED;
      } else if (instruction.op === "fork") {
        trail.push(instruction.second, at);
        next = instruction.first;
      } else if (instruction.op === "jump") next = instruction.to;
      else if (instruction.op === "match") return at;
      else if (instruction.op === "note") {
        trail.push(~instruction.register, registers[instruction.register] ?? 0);
        registers[instruction.register] = at;
      } else if (instruction.op === "inner") {
        const end = this.run(next, at);
        next = instruction.after;
        if (instruction.kind === "atomic") at = end;
        else if ((end === FAILED) !== instruction.negate) at = FAILED;
      } else at = this.advance(instruction, at);
      while (at === FAILED) {
        if (trail.length === 0) return FAILED;
        const saved = trail.pop() as number;
        next = trail.pop() as number;
        if (next < 0) registers[~next] = saved;
        else at = saved;
      }
    }
    return FAILED;
  }
}

/** At least `limit` if the match does not end by then. The text is positions in the program's alphabet. */
export function stepsFor(program: Program, text: number[], limit: number): number {
  const matcher = new Matcher(program, text, limit);
  for (let from = 0; from <= text.length; ) {
    const end = matcher.run(0, from);
    if (end === FAILED || !program.isGlobal) break;
    from = Math.max(end, from + 1);
  }
  return matcher.steps;
}
