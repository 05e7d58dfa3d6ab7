import type { Builder } from "./builder.ts";

export interface FoundTag {
  opener: string;
  /** What stands between its opener and its closer. */
  inside: string;
  spelled: string;
  line: number;
}

export function lineBreaksIn(text: string): number {
  let count = 0;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) count++;
  return count;
}

/** Yields each tag, and hands the text between them to `page`. */
export function* tagsIn(
  text: string,
  page: Pick<Builder, "text">,
  openers: RegExp,
  closerOf: (opener: string) => string,
): Generator<FoundTag> {
  const pattern = new RegExp(openers, "g");
  const unclosed = new Set<string>();
  let [position, line] = [0, 1];
  for (let found = pattern.exec(text); found; found = pattern.exec(text)) {
    const [opener] = found;
    const closer = closerOf(opener);
    const end = unclosed.has(closer) ? -1 : text.indexOf(closer, pattern.lastIndex);
    if (end < 0) {
      unclosed.add(closer);
      continue;
    }
    const [before, spelled] = [text.slice(position, found.index), text.slice(found.index, end + closer.length)];
    page.text(before);
    line += lineBreaksIn(before);
    yield { opener, inside: text.slice(pattern.lastIndex, end), spelled, line };
    line += lineBreaksIn(spelled);
    position = pattern.lastIndex = end + closer.length;
  }
}

/** A tag's content, without the signs that control the white space around it. */
export const trimmed = (inside: string): string => inside.replace(/^[-+~_]|[-+~]$/g, "").trim();
