import { withoutCiphertext } from "./ciphertext.ts";
import { fallbackValues } from "./defaults.ts";
import { namedValues } from "./named-values.ts";
import { privateKeys } from "./private-keys.ts";
import type { SecretFinder, SecretMatch } from "./rule.ts";
import { providerTokens, signedTokens } from "./tokens.ts";
import { urlPasswords } from "./url-passwords.ts";

/** Where two see the same text, the earlier names it. */
const FINDERS: SecretFinder[] = [privateKeys, providerTokens, signedTokens, urlPasswords, namedValues, fallbackValues];

/** Firebase's and DocSearch's settings for a web page, whose `apiKey` is meant for every visitor. */
const BROWSER_SETTINGS = /authDomain|messagingSenderId|indexName|docsearch/i;

function isForBrowsers(text: string, { kind, start, end }: SecretMatch): boolean {
  if (kind.id !== "google-api-key" && kind.id !== "generic") return false;
  const named = /apiKey["']?\s?[:=]\s?["']$/.test(text.slice(Math.max(start - 12, 0), start));
  return named && BROWSER_SETTINGS.test(text.slice(Math.max(start - 200, 0), end + 200));
}

/** The secrets in `text`, in order and not overlapping. The text alone decides, so one scan serves a blob at any path. */
export function findSecrets(text: string): SecretMatch[] {
  const ranked = FINDERS.flatMap((finder, rank) => [...finder(text)].map((match) => ({ match, rank })));
  const kept: typeof ranked = [];
  for (const next of ranked.sort((a, b) => a.match.start - b.match.start || a.rank - b.rank)) {
    const last = kept.at(-1);
    if (!last || next.match.start >= last.match.end) kept.push(next);
    else {
      // A token that fails its provider's checksum may still be someone else's credential, if it is named as one.
      const overrules =
        last.match.invalid && last.match.kind.evidence === "provider" && next.match.end === last.match.end;
      if (overrules || (next.rank < last.rank && !next.match.invalid)) kept[kept.length - 1] = next;
    }
  }
  const matches = kept.map(({ match }) => (isForBrowsers(text, match) ? { ...match, invalid: true } : match));
  return withoutCiphertext(text, matches);
}
