import type { Library } from "../../../analysis/library/schema.ts";
import { regexOf } from "../../../analysis/library/when.ts";
import { WEAKNESSES } from "../../../analysis/weaknesses.ts";
import { messageOf } from "../../../contracts/common/errors.ts";
import type { Violation } from "../../../contracts/common/validate.ts";
import { mayBacktrack } from "./backtracking.ts";

/** The keys of a library whose text is a regular expression. */
export const PATTERN_KEYS = ["matches", "text", "spelled", "mentions", "text_fields"];
const NAME_KEYS = "call name function decorated registered_by extends type annotated shared access_checks".split(" ");
const MAX_NAMES = 5000;
const MAX_STARS = 2;

interface Text {
  path: string[];
  /** The nearest key, which for an item of a list is the list's. */
  key: string;
  text: string;
}

function textsIn(value: unknown, path: string[] = [], key = ""): Text[] {
  if (typeof value === "string") return [{ path, key, text: value }];
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([at, part]) => textsIn(part, [...path, at], Array.isArray(value) ? key : at));
}

function patternFault(text: string): string | undefined {
  try {
    regexOf(text);
  } catch (error) {
    return `is not valid: ${messageOf(error)}`;
  }
  return mayBacktrack(text)
    ? "could take too long on a long text: give its repeats a limit, as in .{0,50} for .*, and use no backreference"
    : undefined;
}

const namesIn = (text: string): string[] => text.trim().split(/\s+/);

/** Each of these would match nothing, and so switch a rule off without a word. */
function nameFault(name: string, key: string): string | undefined {
  const bare = name.replace(/\{[^{}]*\}/g, "x");
  if (/[{}]/.test(bare)) return "has a { or a } out of place: write choices as {a,b}, with no space and no nesting";
  if (/[,|\\]/.test(bare)) return "must part names with spaces, and choices as in {a,b}: it is no regular expression";
  if (/\([^)]/.test(name) || (["call", "access_checks"].includes(key) && name.endsWith(")")))
    return "must name the function alone, with no brackets or arguments after it";
  if (!name.includes("*")) return undefined;
  if (name.lastIndexOf("*") > name.lastIndexOf(".")) return "may have a * only before its last dot, as in *.runQuery";
  if (/[+?^]/.test(name)) return "may not have +, ? or ^ in a name with a *";
  return name.split("*").length > MAX_STARS + 1 ? `may have at most ${MAX_STARS} * in one name` : undefined;
}

function spellingsOf(name: string): number {
  return (name.match(/\{[^{}]*\}/g) ?? []).reduce((count, choice) => count * choice.split(",").length, 1);
}

function* violations({ examples: _, fixes: __, ...library }: Library): Generator<Violation> {
  if (library.library === "standard")
    yield { path: ["library"], message: "cannot be standard, which is the name of the built-in rules" };
  for (const [at, { id }] of (library.banned ?? []).entries()) {
    if (Object.hasOwn(WEAKNESSES, id))
      yield { path: ["banned", `${at}`, "id"], message: "is the name of a weakness: choose another" };
  }
  let spellings = 0;
  for (const { path, key, text } of textsIn(library)) {
    const names = NAME_KEYS.includes(key) && !path.includes("calls") ? namesIn(text) : [];
    const faults = PATTERN_KEYS.includes(key) ? [patternFault(text)] : names.map((name) => nameFault(name, key));
    for (const message of faults) if (message) yield { path, message };
    for (const name of names) spellings += spellingsOf(name);
    if (spellings > MAX_NAMES) yield { path, message: `takes the file over the limit of ${MAX_NAMES} names` };
  }
}

/** What a team's file is held to beyond the format. The built-in files are held to their examples and to the lint. */
export function teamFaultIn(library: Library): Violation | undefined {
  return violations(library).next().value;
}
