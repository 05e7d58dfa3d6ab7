/** Longer expressions, and deeper ones, are taken for values of which nothing is known. */
const [MAX_LENGTH, MAX_DEPTH] = [4000, 40];

const TOKEN = /["'`]|\d[\w.]*|[\p{L}_$@][\p{L}\p{N}_$]*|[=!]==?|=>|:=|[<>]=|&&|\|\||\?[.?:]|\.\.[./]|\S/gu;

export const isName = (token: string): boolean => /^[\p{L}_$@]/u.test(token);
export const isString = (token: string): boolean => token.length > 1 && /^["'`]/.test(token);
export const unquoted = (token: string): string => token.slice(1, -1);

/** The position after the text whose quote is at `start`, or -1. */
export function stringEnd(text: string, start: number, limit = text.length): number {
  for (let at = start + 1; at < limit; at++) {
    if (text[at] === "\\") at++;
    else if (text[at] === text[start]) return at + 1;
  }
  return -1;
}

/** The position of the bracket that closes the one at `start`, or -1. */
export function closingBracket(text: string, start: number): number {
  const limit = Math.min(text.length, start + MAX_LENGTH);
  for (let [at, depth] = [start, 0]; at < limit; at++) {
    const sign = text[at] as string;
    if ("\"'`".includes(sign)) at = Math.max(stringEnd(text, at, limit) - 1, at);
    else if ("([{".includes(sign)) depth++;
    else if (")]}".includes(sign) && --depth === 0) return at;
  }
  return -1;
}

/** The words and signs of one tag. Reading never fails: past the end, each token is empty. */
export class Tokens {
  private readonly all: { text: string; isJoined: boolean }[] = [];
  private at = 0;
  private depth = 0;

  constructor(
    source: string,
    readonly line: number,
  ) {
    const pattern = new RegExp(TOKEN);
    let end = -1;
    for (let found = source.length <= MAX_LENGTH ? pattern.exec(source) : null; found; found = pattern.exec(source)) {
      const { index } = found;
      if (/["'`]/.test(found[0])) pattern.lastIndex = Math.max(stringEnd(source, index), index + 1);
      this.all.push({ text: source.slice(index, pattern.lastIndex), isJoined: index === end });
      end = pattern.lastIndex;
    }
  }

  get isDone(): boolean {
    return this.at >= this.all.length;
  }

  /** No space comes before the next token. */
  get isJoined(): boolean {
    return this.all[this.at]?.isJoined ?? false;
  }

  peek(ahead = 0): string {
    return this.all[this.at + ahead]?.text ?? "";
  }

  next(): string {
    return this.all[this.at++]?.text ?? "";
  }

  take(...wanted: string[]): string | undefined {
    return wanted.includes(this.peek()) ? this.next() : undefined;
  }

  /** The next token, and all that follow it with no space, up to one of `stops`. */
  word(...stops: string[]): string {
    let word = this.next();
    while (this.isJoined && !stops.includes(this.peek())) word += this.next();
    return word;
  }

  nested<Result>(read: () => Result, tooDeep: Result): Result {
    if (this.depth >= MAX_DEPTH) this.at = this.all.length;
    if (this.isDone) return tooDeep;
    this.depth++;
    const result = read();
    this.depth--;
    return result;
  }
}
