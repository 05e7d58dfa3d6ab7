import { isPlaceholder, looksRandom } from "./randomness.ts";
import type { SecretKind, SecretMatch } from "./rule.ts";

const URL_PASSWORD: SecretKind = { id: "url-password", name: "password in a URL", evidence: "generic" };

const CREDENTIALS = /:\/\/([^\s:/@"'`<>\\]{0,100}):([^\s/"'`<>\\]{3,200})@([\w.${}[\]-]{1,200})/g;
const STOCK_PASSWORD =
  /^(my|the|db|user|test|some|super|top|strong|secure|new|app|dev)?([\W_]?(pass(word|wd)?|p[a@4]ssw[o0]rd|pwd?|secret|token|test(ing)?|admin|root|guest|postgres|mysql|user(name)?|bar|baz|tiger|hunter|api[_-]?key|x-oauth-basic)){1,3}[_-]?\d{0,4}!?$/i;
/** Reserved for documentation, or reachable only from the machine or its containers. */
const NOWHERE = /^(localhost|127\.|0\.0\.0\.0|\[|[\w-]+$)|(^|\.)(example(\.(com|org|net))?|test|invalid|localhost)$/i;

function unescaped(password: string): string {
  return password.replaceAll(/%([0-9a-f]{2})/gi, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)));
}

export function* urlPasswords(text: string): Generator<SecretMatch> {
  for (const { 1: user = "", 2: written = "", 3: host = "", index } of text.matchAll(CREDENTIALS)) {
    const password = unescaped(written);
    if (password === user || password.length < 6 || /^[$%{]|^\d+[?#,;]|^[A-Z_]+$/.test(password)) continue;
    if (STOCK_PASSWORD.test(password) || isPlaceholder(password)) continue;
    const strong = password.length >= 12 && looksRandom(password);
    const mixed = /[A-Za-z]/.test(password) && /[^A-Za-z_.-]/.test(password);
    const start = index + "://".length + user.length + 1;
    const invalid = !strong && (NOWHERE.test(host) || !(mixed || password.length >= 12));
    yield { kind: URL_PASSWORD, start, end: start + written.length, invalid };
  }
}
