import { namedValues } from "./named-values.ts";
import { privateKeys } from "./private-keys.ts";
import type { SecretFinder, SecretMatch } from "./rule.ts";
import { providerTokens, signedTokens } from "./tokens.ts";
import { urlPasswords } from "./url-passwords.ts";

/** Where two see the same text, the earlier names it. */
const FINDERS: SecretFinder[] = [privateKeys, providerTokens, signedTokens, urlPasswords, namedValues];

/** The secrets in `text`, in order and not overlapping. The text alone decides, so one scan serves a blob at any path. */
export function findSecrets(text: string): SecretMatch[] {
  const ranked = FINDERS.flatMap((finder, rank) => [...finder(text)].map((match) => ({ match, rank })));
  const kept: typeof ranked = [];
  for (const next of ranked.sort((a, b) => a.match.start - b.match.start || a.rank - b.rank)) {
    const last = kept.at(-1);
    if (!last || next.match.start >= last.match.end) kept.push(next);
    else {
      // A token that fails its provider's checksum may still be someone else's credential, if it is named as one.
      const overrules = last.match.invalid && last.match.kind.evidence === "provider";
      if (overrules || (next.rank < last.rank && !next.match.invalid)) kept[kept.length - 1] = next;
    }
  }
  return kept.map(({ match }) => match);
}
