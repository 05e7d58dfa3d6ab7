// A pattern treats most characters alike, so a small sample of them can stand for all.
import { type AST, visitRegExpAST } from "@eslint-community/regexpp";

export type Atom = AST.Character | AST.CharacterClass | AST.CharacterSet | AST.ExpressionCharacterClass;

/** Some of an alphabet's characters, by their positions in it. */
export interface CharSet {
  bits: bigint;
  has: boolean[];
}

const READABLE = "a0 !A-_";
const ASCII = Array.from({ length: 128 }, (_, code) => String.fromCharCode(code));
/** The first that fits is the one that an example shows. */
const COMMON = [...new Set([...READABLE, ...ASCII.slice(33, 127), ..."\t\n", ...ASCII, ..."é\u00a0\u2028中"])];
const MAX_EXTRAS = 48;
const MAX_REMEMBERED = 2000;
const commonSets = new Map<string, CharSet>();

export class Alphabet {
  readonly characters: string[];
  private readonly sets: Map<string, CharSet>;

  constructor(
    pattern: AST.Pattern,
    private readonly flags: string,
  ) {
    const extras = new Set<string>();
    visitRegExpAST(pattern, {
      onCharacterEnter({ value }) {
        if (value > 127 && extras.size < MAX_EXTRAS) extras.add(String.fromCodePoint(value));
      },
    });
    if (commonSets.size > MAX_REMEMBERED) commonSets.clear();
    this.characters = extras.size > 0 ? [...new Set([...COMMON, ...extras])] : COMMON;
    this.sets = extras.size > 0 ? new Map() : commonSets;
  }

  /** The characters that a pattern for one character matches. */
  matching(source: string): CharSet {
    const flags = this.flags.replace(/[^isuv]/g, "");
    let set = this.sets.get(`${flags}/${source}`);
    if (set) return set;
    const regex = new RegExp(source, flags);
    const has = this.characters.map((character) => regex.test(character));
    set = { has, bits: BigInt(`0b${has.map(Number).reverse().join("")}`) };
    this.sets.set(`${flags}/${source}`, set);
    return set;
  }

  setOf(atom: Atom): CharSet {
    if (atom.type !== "Character") return this.matching(atom.raw);
    const code = atom.value.toString(16).padStart(4, "0");
    return this.matching(code.length > 4 ? `\\u{${code}}` : `\\u${code}`);
  }
}

/** The position of the first character in a set that is not empty. */
export const firstOf = (bits: bigint): number => (bits & -bits).toString(2).length - 1;
