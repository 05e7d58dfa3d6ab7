import { compareLists, compareValues } from "../../packages/order.ts";

/** A number, a qualifier, or all that follows a hyphen. */
type Item = bigint | string | Item[];

const QUALIFIERS = ["alpha", "beta", "milestone", "rc", "snapshot", "", "sp"];
const SYNONYMS = new Map(Object.entries({ cr: "rc", ga: "", final: "", release: "" }));
const BEFORE_A_DIGIT = new Map(Object.entries({ a: "alpha", b: "beta", m: "milestone" }));
const TOKEN = /([.-]?)(\d+|[^\d.-]+)/g;
const MAX_LENGTH = 256;

function isNothing(item: Item | undefined): boolean {
  return item === 0n || item === "" || (Array.isArray(item) && item.length === 0);
}

function parse(version: string): Item[] {
  const text = version.slice(0, MAX_LENGTH).toLowerCase();
  const groups: Item[][] = [[]];
  for (const { 0: whole, 1: separator, 2: token = "", index } of text.matchAll(TOKEN)) {
    const next = text[index + whole.length] ?? "";
    const [isNumber, digitFollows] = [/^\d/.test(token), /\d/.test(next)];
    // A step between letters and digits counts as a hyphen, and so does the dot before a closing qualifier.
    const dotted = separator === "." && (isNumber || (next !== "" && !digitFollows));
    if (index > 0 && !dotted) groups.push([]);
    const word = (digitFollows && BEFORE_A_DIGIT.get(token)) || token;
    groups.at(-1)?.push(isNumber ? BigInt(token) : (SYNONYMS.get(word) ?? word));
  }
  return groups.reduceRight<Item[]>((rest, group) => {
    while (isNothing(group.at(-1))) group.pop();
    return rest.length > 0 ? [...group, rest] : group;
  }, []);
}

/** Known qualifiers in their order, then the others by the alphabet. */
function qualifierRank(qualifier: string): string {
  const known = QUALIFIERS.indexOf(qualifier);
  return known < 0 ? `${QUALIFIERS.length}${qualifier}` : String(known);
}

function nothingLike(item: Item | undefined): Item {
  if (Array.isArray(item)) return [];
  return typeof item === "string" ? "" : 0n;
}

function compareItems(left: Item | undefined, right: Item | undefined): number {
  const [a, b] = [left ?? nothingLike(right), right ?? nothingLike(left)];
  if (Array.isArray(a) && Array.isArray(b)) return compareLists(a, b, compareItems);
  if (typeof a === "bigint" && typeof b === "bigint") return compareValues(a, b);
  if (typeof a === "string" && typeof b === "string") return compareValues(qualifierRank(a), qualifierRank(b));
  const kinds = ["string", "object", "bigint"];
  return compareValues(kinds.indexOf(typeof a), kinds.indexOf(typeof b));
}

export function compareMaven(a: string, b: string): number {
  return compareItems(parse(a), parse(b));
}
