import fc from "fast-check";
import { analyse } from "scslre";
import { expect, test } from "vitest";
import { parseLibrary } from "../../../../../src/languages/library-files.ts";
import { mayBacktrack } from "../../../../../src/tools/review/team/backtracking.ts";
import { teamFaultIn } from "../../../../../src/tools/review/team/limits.ts";

test.each([
  ["(?i)^(select|insert|update)\\s+", false],
  ["^https?://[^/]*\\.internal/", false],
  ["^.*\\.pem$", false],
  ["DROP\\s+TABLE\\s+\\w+", false],
  ["key.{0,50}=.{0,50};", false],
  ["[0-9a-f]{8}-[0-9a-f]{4}|secret\\w*", false],
  ["(?<!no_)verify", false],
  ["begin.*end", true],
  ["^.*a.*b", true],
  ["\\w+$", true],
  ["(?i)A[a-z]+;", true],
  ["^(a+)+$", true],
  ["^(a|a)*$", true],
  ["^(a|a){0,40}$", true],
  [`${"(a|a)".repeat(20)}b`, true],
  [`${"a?".repeat(20)}b`, true],
  ["^(x\\d+)?.*a.*b", true],
  ["(?=.*a)b", true],
  ["(.)\\1", true],
])("%s may backtrack: %s", (pattern, expected) => expect(mayBacktrack(pattern)).toBe(expected));

test("accepts no pattern that another analyser finds slow", () => {
  const piece = fc.tuple(fc.constantFrom("a", "b", "[ab]", ".", "(a|b)", "(ab+)"), fc.constantFrom("", "*", "+", "?"));
  const pattern = fc
    .tuple(fc.constantFrom("", "^"), fc.array(piece, { minLength: 1, maxLength: 5 }), fc.constantFrom("", "$"))
    .map((parts) => parts.flat(2).join(""));
  fc.assert(
    fc.property(pattern, (source) => mayBacktrack(source) || analyse({ source, flags: "" }).reports.length === 0),
    { numRuns: 500, seed: 1 },
  );
});

const ban = (fields: string) => `banned:\n  - id: no\n    message: No.\n    ${fields}`;

test.each([
  [ban("call: db.{a, b}"), "6: banned.0.call has a { or a } out of place"],
  [ban("call: db.a, db.b"), "6: banned.0.call must part names with spaces"],
  [ban("call: db.run()"), "6: banned.0.call must name the function alone"],
  [ban("call: db.*"), "6: banned.0.call may have a * only before its last dot"],
  [ban("call: *.run"), "6: not valid YAML: a value that starts with * needs quotes"],
  [ban("call: a*b*c*.run"), "6: banned.0.call may have at most 2 *"],
  [ban(`call: db.${"{a,b}".repeat(40)}`), "6: banned.0.call takes the file over the limit of 5000 names"],
  [ban("call: run\n    when: { any: [{ text: '(a+)+$' }] }"), "7: banned.0.when.any.0.text could take too long"],
  [ban("call: run\n    when: { matches: '(' }"), "7: banned.0.when.matches is not valid"],
  [ban("call: run\n    when: &it { not: *it }"), "7: not valid YAML: an alias stands inside its own anchor"],
  ["banned: [{ id: xss, call: run, message: No. }]", "3: banned.0.id is the name of a weakness"],
  ["sinks:\n  - { call: run, weakness: sqli }", "4: sinks.0.weakness must be one of sql-injection"],
  ["access_checks: [may(user)]", "3: access_checks.0 must name the function alone"],
  ["---\nlibrary: other", "3: not valid YAML: a second document starts here"],
])("refuses %j with its line and cause", (body, message) => {
  expect(() => parseLibrary("a.yaml", `library: shop\nlanguage: python\n${body}\n`, teamFaultIn)).toThrow(
    `a.yaml:${message}`,
  );
});
