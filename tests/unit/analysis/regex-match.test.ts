import { expect, it } from "vitest";
import { accepts, parsePattern, replaceIn } from "../../../src/analysis/engine/regex-match.ts";

const PATTERNS = [
  "^\\/(?![/\\\\])",
  "(^|\\/)\\.\\.(\\/|$)",
  "(?<!a)\\/",
  "^[^/]{2,3}$",
  "\\bx\\b",
  "^(a|\\.\\.|\\/)*x$",
];
const TEXTS = ["", "/", "//x", "/\\x", "a/../x", "..", "a..b", "ax"];

it.each(PATTERNS)("matches as the platform does: %s", (source) => {
  expect(TEXTS.map((text) => accepts(parsePattern(source)!, text, "none"))).toEqual(
    TEXTS.map((text) => new RegExp(source).test(text)),
  );
});

it("answers for a pattern on which backtracking would never end", () => {
  expect(accepts(parsePattern("^(((a*)*)*){99999}b$")!, "a".repeat(60), "none")).toBe(false);
});

it("reads the spellings of other languages, and gives up on what it cannot read", () => {
  expect(accepts(parsePattern("(?i)\\A(?P<name>[[:alpha:]]\\p{L})\\Z")!, "ab", "none")).toBe(true);
  expect(parsePattern("(a")).toBeUndefined();
});

it("replaces the first match, or each", () => {
  const pattern = parsePattern("\\.\\.\\/")!;
  expect([false, true].map((all) => replaceIn("../....//x", pattern, "", all))).toEqual(["....//x", "../x"]);
});
