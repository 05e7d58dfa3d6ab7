import picomatch from "picomatch";

export type Matcher = (name: string) => boolean;

/** An entry that starts with `!` takes back what the others match. */
function matcherOf(globs: string[], expand: (glob: string) => string[], options: picomatch.PicomatchOptions): Matcher {
  // To picomatch, parentheses are a group; in `app/(shop)/` they are a folder's name.
  const spellings = (glob: string): string[] => [...new Set([glob, glob.replace(/(?<!\\)[()]/g, "[$&]")])];
  const anyOf = (list: string[]): Matcher =>
    picomatch(list.flatMap(spellings).flatMap(expand), { dot: true, nonegate: true, ...options });
  const trimmed = globs.map((glob) => glob.trim());
  const isListed = anyOf(trimmed.filter((glob) => !glob.startsWith("!")));
  const isTakenBack = anyOf(trimmed.filter((glob) => glob.startsWith("!")).map((glob) => glob.slice(1)));
  return (name) => isListed(name) && !isTakenBack(name);
}

const withoutEndSlash = (glob: string): string => glob.replace(/(?<!\/)\/+$/, "");
const withAllBelow = (glob: string): string[] => (glob ? [glob, `${glob}/**`] : []);

/** As in `.gitignore`: a pattern covers all below it, and one with no inner slash matches at any depth. */
export function pathMatcher(globs: string[], { nocase = false } = {}): Matcher {
  const expand = (glob: string): string[] => {
    const bare = withoutEndSlash(glob);
    return withAllBelow(bare.includes("/") ? bare.replace(/^\.?\//, "") : bare && `**/${bare}`);
  };
  return matcherOf(globs, expand, { nocase });
}

/** Names match from their start and in any letter case, and `*` crosses a slash. */
export function packageMatcher(globs: string[]): Matcher {
  return matcherOf(globs, (glob) => withAllBelow(withoutEndSlash(glob)), { nocase: true, bash: true });
}

/** A match deploys, so it is of the whole name: `stable` covers neither `try/stable` nor `stable/try`. */
export function branchMatcher(globs: string[]): Matcher {
  return matcherOf(globs, (glob) => (glob ? [glob.replace(/\/$/, "/**/*")] : []), {});
}

/** Why a list would not match what its writer meant. */
export function globsFault(globs: string[]): string | undefined {
  if (globs.some((glob) => ["", "!"].includes(glob.trim()))) return "has an empty pattern";
  const joined = globs.find((glob) => glob.includes(", ") && !glob.includes("{"));
  if (joined) return `has "${joined}" as one pattern: give each an item of its own, or write ? for a comma in a name`;
  const windows = globs.find((glob) => /\\[\w*]/.test(glob));
  if (windows) return `has "${windows}": write / between folders`;
  const onlyTakesBack = globs.length > 0 && globs.every((glob) => glob.startsWith("!"));
  return onlyTakesBack ? `matches nothing, since ! only takes back: add "**" for everything else` : undefined;
}
