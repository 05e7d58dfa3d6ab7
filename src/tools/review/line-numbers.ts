/** Returns a function that gives the line of an offset in `text`. Offsets must be asked for in rising order. */
export function lineCounter(text: string): (offset: number) => number {
  let [line, nextBreak] = [1, text.indexOf("\n")];
  return (offset) => {
    for (; nextBreak >= 0 && nextBreak < offset; line++) nextBreak = text.indexOf("\n", nextBreak + 1);
    return line;
  };
}
