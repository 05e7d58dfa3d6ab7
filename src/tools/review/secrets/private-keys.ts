import { entropy } from "./randomness.ts";
import type { SecretKind, SecretMatch } from "./rule.ts";

const PRIVATE_KEY: SecretKind = { id: "private-key", name: "private key", evidence: "private-key", cwe: "CWE-321" };

const HEADER = /-BEGIN[A-Z0-9 ]{0,20} PRIVATE KEY(?: BLOCK)?[ -]-{3,4}|Private-Lines: \d+/g;
const FOOTER = /-END |-BEGIN |Private-MAC/;
/** The runs of base64 in a body, and the escapes and header lines that are no part of it. */
const PIECE = /\\{1,16}[nrt]|(?:Proc-Type|DEK-Info|Version|Comment):[^\n\\]*|((?:[A-Za-z0-9+/=]|\\\/)+)/g;
const MAX_KEY_LENGTH = 32 * 1024;
/** Room for a line's end, quotes, a concatenation, a comment leader and the next line's indentation. */
const MAX_GAP = 120;
const MIN_LINE = 16;
/** An Ed25519 key in PKCS #8, the shortest that there is. */
const MIN_BODY = 64;

/** A header alone is code that handles keys. A key has a body, however it is quoted, indented or escaped. */
export function* privateKeys(text: string): Generator<SecretMatch> {
  for (const header of text.matchAll(HEADER)) {
    const bodyStart = header.index + header[0].length;
    const window = text.slice(bodyStart, bodyStart + MAX_KEY_LENGTH);
    const footer = window.search(FOOTER);
    const lines: string[] = [];
    let [end, cursor] = [0, 0];
    for (const { 0: piece, 1: run, index } of (footer < 0 ? window : window.slice(0, footer)).matchAll(PIECE)) {
      if (index - cursor > MAX_GAP) break;
      const isLast = lines.length > 0 && footer >= 0 && footer - index < MAX_GAP && piece.length >= 4;
      if (run && (isLast || (run.length >= MIN_LINE && /\d|[+/]|[A-Z]{3}/.test(run)))) {
        lines.push(run.replaceAll("\\", ""));
        end = index + piece.length;
        cursor = end;
      } else if (!run && piece.includes(":")) cursor = index + piece.length;
    }
    const value = lines.join("");
    const abridged = /\.\.\.|…/.test(window.slice(0, footer < 0 ? end + 8 : footer));
    if (value.length < MIN_BODY || entropy(value) < 4.2) continue;
    yield {
      kind: PRIVATE_KEY,
      start: bodyStart,
      end: bodyStart + end,
      value,
      invalid: (abridged && value.length < 400) || value.includes("EXAMPLE"),
    };
  }
}
