import { dirname, join, relative } from "node:path/posix";
import picomatch from "picomatch";
import type { Folder, Invocation, Runner } from "./runner.ts";

/** Each matches paths from the project's folder. */
export interface Asked {
  /** Files that are tests, whatever they hold. */
  surely?(path: string): boolean;
  /** Files that are tests if they declare any. */
  maybe(path: string): boolean;
}

const PATTERN_KEY = /\b(testMatch|include|spec)["']?\s{0,80}[:=,}]\s{0,80}/g;
const STRING = /"[^"\n]{0,200}"|'[^'\n]{0,200}'|`[^`\n]{0,200}`/g;
const MAX_LIST_LENGTH = 4000;
/** Settings that name their tests by a regular expression, or take them from elsewhere. */
const NOT_READABLE = /\btestRegex\b|(?:from |require\()["']\.|--(?:test-?Match|test-?Regex|spec)\b/i;

/** The key of the object that lies around `offset`. */
function ownerAt(text: string, offset: number): string | undefined {
  let [at, depth] = [offset, 1];
  while (depth > 0 && at-- > Math.max(0, offset - MAX_LIST_LENGTH)) depth += { "}": 1, "{": -1 }[text[at] ?? ""] ?? 0;
  return /(\w{1,40})["']?: ?$/.exec(text.slice(Math.max(0, at - 50), at))?.[1];
}

/** The strings of the list, or the single string, that `text` starts with; and whether there is more to it than those. */
function valueAt(text: string): { globs: string[]; computed: boolean } {
  const blanked = text.replace(STRING, (string) => " ".repeat(string.length));
  const end = text.startsWith("[") ? blanked.indexOf("]") : blanked.search(/[,}\n]|$/);
  const globs = (text.slice(0, end).match(STRING) ?? []).map((string) => string.slice(1, -1));
  const computed = globs.length === 0 || /\w/.test(blanked.slice(0, end)) || globs.some((glob) => glob.includes("${"));
  return { globs: globs.filter((glob) => /^[^!]/.test(glob)), computed };
}

/**
 * The files in which a runner's settings ask for tests. Settings can be code, so they are only searched; where that
 * cannot tell, any file may be a test.
 */
export async function askedFor(folder: Folder, runner: Runner, invocations: Invocation[]): Promise<Asked> {
  const words = invocations.flatMap(({ options }) => options);
  const named = new Set(words.map((word) => join(folder.path, word.replace(/^--?[\w-]+=/, ""))));
  const configs = folder.files.filter((path) => runner.isConfig(path) || named.has(path));
  const [sure, possible]: [string[], string[]] = [[], []];
  let isOpen = NOT_READABLE.test(words.join(" "));
  for await (const [{ path }, text] of folder.tree.texts(configs)) {
    isOpen ||= NOT_READABLE.test(text);
    for (const { 0: start, 1: key, index } of text.matchAll(PATTERN_KEY)) {
      const owner = ownerAt(text, index);
      if (owner === "coverage") continue;
      const { globs, computed } = valueAt(text.slice(index + start.length, index + MAX_LIST_LENGTH));
      isOpen ||= computed;
      const rooted = globs.map((glob) => glob.replace(/^(<rootDir>|\.)\//, ""));
      possible.push(...rooted.map((glob) => `**/${glob}`));
      if (key === "testMatch" || (key === "include" && owner === "test"))
        sure.push(...rooted.map((glob) => join(relative(folder.path, dirname(path)), glob)));
    }
  }
  return { surely: picomatch(sure), maybe: isOpen ? () => true : picomatch(possible) };
}
