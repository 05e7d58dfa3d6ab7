import { testFileOf } from "../../contracts/testing/test-id.ts";
import type { TestCase } from "../../contracts/testing/test-results.ts";
import type { Trial } from "./trial.ts";

/** Words that any test may hold, and so say nothing of what it tests. */
const COMMON =
  /^(assert\w*|expect|to[A-Z]\w*|\w*[eE]quals?|pytest|mark|raises|parametrize|[tT]est\w*|it|t|testing|T|Errorf?|Fatalf?|def|func|function|self|async|await|const|let|var|require|import|from|return|with|as|if|is|in|not|and|for|new|None|True|False|null|nil|true|false|js|ts)$/;

/** In `shop.tax(2)` the subject is `tax`: every test of the file may name `shop`. */
const MODULE_OR_OBJECT = /\b\w{1,80}\.(?=\w)/g;

/** The test's id less its parameters, or in Go its subtests. */
export function declaredId(id: string): string {
  const file = testFileOf(id);
  const mark = { ".py": "[", ".go": "/" }[file.slice(-3)];
  const at = mark ? id.indexOf(mark, file.length) : -1;
  return at < 0 ? id : id.slice(0, at);
}

export function wordsIn(text: string): Set<string> {
  return new Set((text.match(/\w+/g) ?? []).filter((word) => !/^\d/.test(word) && !COMMON.test(word)));
}

/** A test is the same by what it does, not by its title. */
const withoutTitle = (source: string): string => source.replace(/\b(it|test)\(\s{0,80}(["'`]).{0,300}?\2/, "");

/**
 * Tells whether a test that is gone lives on, renamed, moved or rewritten: whether what the change wrote in some test
 * uses at least half of the names that it used.
 */
export async function successorsIn(
  { changes }: Trial,
  atBase: TestCase[],
  atHead: TestCase[],
): Promise<(id: string) => Promise<boolean>> {
  const old = new Set(atBase.map(({ test_id }) => changes.idAtHead(test_id)));
  const ids = atHead
    .filter(({ test_id, status }) => status !== "skipped" && changes.files.has(testFileOf(test_id)))
    .map(({ test_id }) => test_id);
  const grown = new Set(ids.filter((id) => !old.has(id)).map(testFileOf));
  const written: Set<string>[] = [];
  const computed = new Set<string>();
  for (const id of new Set(ids.filter((each) => !old.has(each)).map(declaredId))) {
    if ((await changes.sources(id))[1]?.length === 0) computed.add(testFileOf(id));
  }
  for (const path of computed) {
    const patch = changes.files.get(path)?.hunks.flatMap((hunk) => hunk.patch.split("\n")) ?? [];
    written.push(wordsIn(patch.filter((line) => line.startsWith("+")).join("\n")));
  }
  for (const id of new Set(ids.map(declaredId))) {
    const [before = [], now = []] = (await changes.sources(id)).map((sources) => sources.join("\n").split("\n"));
    const known = new Set(before);
    written.push(wordsIn(now.filter((line) => !known.has(line)).join("\n")));
  }
  return async (id) => {
    const [sources = []] = await changes.sources(id);
    const words = [...wordsIn(sources.map(withoutTitle).join("\n").replace(MODULE_OR_OBJECT, ""))];
    if (words.length === 0)
      return changes.files.get(testFileOf(id))?.after ? grown.has(testFileOf(id)) : grown.size > 0;
    return written.some((theirs) => words.filter((word) => theirs.has(word)).length * 2 >= words.length);
  };
}
