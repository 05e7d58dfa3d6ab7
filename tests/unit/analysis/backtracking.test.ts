import { describe, expect, it } from "vitest";
import { slownessOf } from "../../../src/analysis/backtracking/verdict.ts";
import { asJavaScript } from "../../../src/languages/pattern-dialects.ts";

// The patterns are text, so that a search for slow patterns in this repository does not find them.
const table = (rows: TemplateStringsArray) =>
  rows.raw[0]!.trim()
    .split("\n")
    .map((row) => [row.trim().split(" ", 1)[0]!, row.trim().replace(/^\S+ +/, "")]);

const patternIn = (text: string) => ({
  source: text.slice(1, text.lastIndexOf("/")),
  flags: text.slice(text.lastIndexOf("/") + 1),
});

describe("the time that a search can take", () => {
  it.each(table`
    exponential /^(\w+\s?)*$/
    linear      /^\w+(\s\w+)*$/
    exponential /(a+)+$/
    linear      /(a+)+/
    exponential /^(a|aa)+$/
    linear      /^(a|ab)+$/
    exponential /^(a|A)+$/i
    linear      /^(a|A)+$/
    exponential /^"(\\.|[^"])*"/
    linear      /^"(\\.|[^"\\])*"/
    exponential /^\/\*(.|\s)*?\*\//
    linear      /^\/\*(.|\n)*?\*\//
    exponential /^(?:\s*,\s*)*$/
    exponential /^(?:[a-z]{1,63}\.?)+$/
    linear      /^(?:[a-z]{1,63}\.)+[a-z]+$/
    exponential /^(\w|\d){1,64}$/
    linear      /^(\w|\d){1,4}$/
    exponential /^(?=(a+)+b)/
    linear      /^(?:(?=(a+))\1)+$/
    linear      /^(?:\d+(?!\d),?)*$/
    linear      /^(?:\b\w+\b\s?)*$/
    exponential /^(['"])(?:\\?.)*?\1$/
    exponential /^(ж+я?)+$/
    linear      /^(ж|я)+$/
    exponential /^(\p{L}+ ?)+$/u
    linear      /^(?:(?:a?)*b)*$/
    linear      /^(a*)*[\s\S]*/
    cubic       /^\s*(.*?)\s*$/
    cubic       /^.*a.*b.*c/
    quadratic   /^\d*\.?\d+$/
    linear      /^(\d*\.)?\d+$/
    quadratic   /^[^=;]+\s*=/
    linear      /^[^=;]+\s{0,256}=/
    linear      /^([^=;]*\s{0,256}=\s*)?.*/
    quadratic   /^[^@]+@[^@]+\.[^@]+$/
    quadratic   /\s+$/
    linear      /\s+$/y
    linear      /(?<!\s)\s+$/
    quadratic   /^\s+|\s+$/g
    quadratic   / *, */
    linear      /, */
    quadratic   /<[^>]*>/
    linear      /<[^<>]*>/
    quadratic   /^\s*x/m
    linear      /^\s*x/
    linear      /(?:a|b){0,50}c/
    linear      /(unclosed+/
  `)("is %s for %s", (growth, text) => {
    expect(slownessOf(patternIn(text), "none")?.growth ?? "linear").toBe(growth);
  });

  it("depends on where the match is anchored", () => {
    const growths = (source: string) =>
      (["none", "start", "both"] as const).map((anchoring) => slownessOf({ source, flags: "" }, anchoring)?.growth);
    expect(growths("(a+)+")).toEqual([undefined, undefined, "exponential"]);
    expect(growths("a+b")).toEqual(["quadratic", undefined, undefined]);
  });

  it("comes with a text that the pattern refuses", () => {
    const source = "^id=(\\d+,?)+$";
    const { prefix, pump, suffix } = slownessOf({ source, flags: "" }, "none")!;
    expect([prefix, pump]).toEqual(["id=", "0"]);
    expect(new RegExp(source).test(prefix + pump.repeat(5) + suffix)).toBe(false);
  });

  it("is not decided for a pattern that is too deep or too large", () => {
    for (const source of [
      `${"(".repeat(4000)}a+${")".repeat(4000)}+$`,
      "(((a{40}){40}){40})+$",
      `${"a?".repeat(4000)}b+$c`,
    ])
      expect(slownessOf({ source, flags: "" }, "start")).toBeUndefined();
  });
});

describe("Python's and Java's patterns", () => {
  it.each(table`
    exponential (?P<word>\w+\s?)*\Z
    linear      (\w++\s?)*
    linear      (?>\w+\s?)*
    exponential (?:x(?>a)?\w*)*
    linear      ((a|b)++c?)*
    exponential (?x) ( \w+ , ? ) *  # a list
    linear      ( \w+ , ? ) *
    exponential (?i)(a|A)*
    exponential ([]a]+,?)*
    exponential (a{,3},?)*
    exponential (\p{Alpha}|\p{Lower})*
    linear      (\p{Alpha}|\p{Digit})*
    linear      (\p{IsGreek}|\p{IsHan})*
    linear      \Q(a+)+\E
    exponential (?P<q>['"])(\w+ ?)*(?P=q)
    linear      ([a-z&&[^b]]+b)*
  `)("take %s time to match all of a text: %s", (growth, text) => {
    const pattern = asJavaScript(text, "", text.includes("&&"));
    expect((pattern && slownessOf(pattern, "both")?.growth) ?? "linear").toBe(growth);
  });
});
