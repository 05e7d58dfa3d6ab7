import { basename } from "node:path/posix";
import { testFileOf } from "../../contracts/testing/test-id.ts";
import type { TestCase } from "../../contracts/testing/test-results.ts";
import type { Tree } from "../../git/tree.ts";

/** A failure, and the commit that it was seen at. */
export type Sighting = [failure: TestCase, tree: Tree];

/** The words of a failure's message, less what differs from one run or checkout to the next. */
function wordsOf({ failure_message = "" }: TestCase): string[] {
  return failure_message
    .replace(/0x[\da-f]{6,}|(?:\$TMPDIR|(?:\/private)?\/(?:tmp|var\/folders))\/[^\s'")]+|\(\d+(\.\d+)? ?m?s\)/gi, "…")
    .replace(/(\.\w+)(:\d+)+|(, line )\d+/g, "$1$3")
    .replace(/^[ \t]*(?:> *)?(?:\d+ |(?<= ))\|.*$/gm, "")
    .split(/\s+/);
}

/** A word that differs between two tries at the head, such as a time or a random id, says nothing. */
function saysTheSame(first: TestCase, retry: TestCase | undefined, atBase: TestCase): boolean {
  const [words, again, before] = [wordsOf(first), wordsOf(retry ?? first), wordsOf(atBase)];
  const outline = (word = ""): string => (/\d/.test(word) ? "0" : word);
  const varies = words.some((word, at) => word !== again[at]);
  // Two tries that are close in time can agree in the first digits of a clock, or in one of its fields.
  const isLoose = (word: string): boolean => varies && (words.length !== again.length || /\d{4}|\d[:.]\d\d/.test(word));
  const matches = (word: string, at: number): boolean =>
    word === before[at] ||
    (words.length === again.length && word !== again[at]) ||
    (isLoose(word) && outline(word) === outline(before[at]));
  return words.length === before.length && words.every(matches);
}

/** The text of each line of the test's own file that the failure passed through. Their numbers can have moved. */
async function linesPassed([{ test_id, stack = "" }, tree]: Sighting): Promise<string[]> {
  const path = testFileOf(test_id);
  const lines = (await tree.text(path))?.split("\n") ?? [];
  const places = stack.split(`${basename(path)}:`).slice(1);
  return places.flatMap((rest) => lines[Number.parseInt(rest, 10) - 1]?.trim() ?? []);
}

/** Whether a test failed at the base as it does at the head: at the same statement, and in the same words. */
export async function failsAlike(head: Sighting, retry: TestCase | undefined, base: Sighting): Promise<boolean> {
  if (head[0].status !== base[0].status || !saysTheSame(head[0], retry, base[0])) return false;
  const [now, before] = await Promise.all([linesPassed(head), linesPassed(base)]);
  return now.slice(0, before.length).every((line, at) => line === before[at]);
}
