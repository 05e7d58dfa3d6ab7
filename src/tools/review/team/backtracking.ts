import { regexOf } from "../../../analysis/library/when.ts";

/** The most ways in which a pattern may come to one place of a text. Its time is then linear, with this factor at worst. */
const MAX_WAYS = 5000;

// Bounded: the schema gives a pattern at most 4,000 characters.
const TOKEN =
  /(\((?:\?(?:[:=!]|<[=!]|<[^>]+>))?|\[(?:\\.|[^\]\\])*\]|\\(?:u[\da-fA-F]{4}|x[\da-fA-F]{2}|c[a-zA-Z]|0[0-7]{0,2}|.)|.)(?:([*+?]|\{\d+(?:,\d*)?\})\??)?/gs;
const ANCHOR = /^(\^|\$|\\[bB])$/;

/** A group that is being read. */
interface Group {
  /** The ways through its finished choices, and through the one at hand. */
  finished: number;
  ways: number;
  looksAround: boolean;
  /** The character or class that must stand just before, or ^ while the place in the text is fixed. */
  fence?: string;
  isAnchored?: boolean;
}

function boundsOf(repeat = "{1}"): [least: number, most: number] {
  if (!repeat.startsWith("{")) return [repeat === "+" ? 1 : 0, repeat === "?" ? 1 : Infinity];
  const [least = "", most = least] = repeat.slice(1, -1).split(",");
  return [Number(least), most === "" ? Infinity : Number(most)];
}

let everyCharacter: string | undefined;

function overlap(a: string, b: string, flags: string): boolean {
  everyCharacter ??= Array.from({ length: 0x10000 }, (_, code) => String.fromCharCode(code)).join("");
  return new RegExp(`(?=${a})${b}`, flags).test(everyCharacter);
}

/**
 * Whether a regular expression could take more than linear time. It counts the ways in which the matcher can reach one
 * place. A repeat adds none if it can start in only one place for each end: after ^, or after a character that it does
 * not match. The count errs on the high side, and needs no clock, so every machine refuses the same patterns.
 */
export function mayBacktrack(written: string): boolean {
  const { source, flags } = regexOf(written);
  const tokens = [...source.matchAll(TOKEN)];
  const outer: Group[] = [];
  let group: Group = { finished: 0, ways: 1, looksAround: false };
  for (const [at, [, atom = "", repeat]] of tokens.entries()) {
    const [least, most] = boundsOf(repeat);
    if (/^\\[1-9k]/.test(atom) || least > MAX_WAYS) return true;
    const { finished, ways, looksAround, fence, isAnchored } = group;
    if (atom.startsWith("(")) {
      outer.push(group);
      group = { finished: 0, ways: 1, looksAround: looksAround || /^\(\?<?[=!]/.test(atom) };
    } else if (atom === "|") group = { finished: finished + ways, ways: 1, looksAround };
    else if (atom === ")") {
      const parent = outer.pop() as Group;
      const all = most === Infinity ? most : (most - least + 1) * (finished + ways) ** most * Math.max(least, 1);
      group = { ...parent, ways: parent.ways * all, fence: undefined, isAnchored: parent.isAnchored && all < Infinity };
    } else if (ANCHOR.test(atom)) group.isAnchored ||= atom === "^" && !looksAround;
    else {
      // Nothing after the last repeat can fail, and so make it give characters back.
      const isLast = outer.length === 0 && (tokens[at + 1]?.[0] ?? "|") === "|";
      const isFenced = (): boolean => !looksAround && fence !== undefined && !overlap(fence, atom, flags);
      if (most > least && !isLast && !isFenced()) {
        // From the one start that ^ allows, a first long repeat comes to each place once.
        if (most === Infinity && isAnchored) group.isAnchored = false;
        else group.ways *= most - least + 1;
      }
      if (most === Infinity) group.isAnchored = false;
      group.fence = least > 0 ? atom : undefined;
    }
    // A long repeat inside a group leaves the place open for what follows the group too.
    if (most === Infinity) for (const each of outer) each.isAnchored = false;
  }
  return group.finished + group.ways > MAX_WAYS;
}
