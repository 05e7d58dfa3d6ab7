/** What a name says of its value. A secret is any text; a key is made of a token's characters. */
export type NameRole = "password" | "secret" | "key";

/** Every name that has a role contains one of these. */
export const NAME_HINT = /secret|pass|pwd|token|key|credential|auth/;

const words = (list: string): Set<string> => new Set(list.split(" "));

/** Words that may follow the one that matters: `secretKeyBase`, `token_prod`. */
const SUFFIXES = words(
  "value val string str hex base b v raw bytes prod production live staging dev test old new default primary secondary",
);
/** After that word, these name something about the credential: `SECRET_ID`, `API_KEY_SHA`. */
const ATTRIBUTES = words(
  "id ids uuid guid sid arn name hash sha md digest checksum fingerprint thumbprint url uri path file dir ref version type prefix header address pattern regex chars charset alphabet salt iv",
);
/** Anywhere in a name, these say that the value guards nothing. */
const HARMLESS = words(
  "public pub publishable hashed encrypted sealed example sample fake dummy mock expected invalid wrong csrf xsrf authenticity docsearch",
);
/** Just before "key" or "token", these make it an identifier. */
const IDENTIFYING = words(
  "site cache primary foreign sort partition row object idempotency lookup dedup unique hash host gpg pgp ssh search page next continuation sync cancel translation message data file project index group item node websocket request lock change update verification",
);

/** The role of a name that ends at `parts[index]`. */
function roleAt(parts: string[], index: number): NameRole | undefined {
  const [word = "", before = ""] = [parts[index], parts[index - 1]];
  if (/pass(word|wd|phrase)$|^(db)?(pass|pwd)$/.test(word)) return "password";
  if (/secret$|^secretkey$/.test(word) || (word === "key" && before === "secret")) return "secret";
  if (IDENTIFYING.has(before)) return undefined;
  const names = /token$|^(api|access|private|auth|app)key$|^credentials?$|^auth(orization)?$/.test(word);
  return names || (word === "key" && before !== "") ? "key" : undefined;
}

export function roleOfName(name: string): NameRole | undefined {
  const parts = (name.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g) ?? []).map((part) => part.toLowerCase());
  if (parts.some((word) => HARMLESS.has(word))) return undefined;
  while (SUFFIXES.has(parts.at(-1) ?? "")) parts.pop();
  const role = roleAt(parts, parts.length - 1);
  if (role || /[a-z]/.test(name)) return role;

  // Constants and environment variables are named more freely: `KEY`, `API_KEY_STRIPE`.
  if (parts.join() === "key") return "key";
  const index = parts.findLastIndex(
    (word, at) => !/^(auth|pass)/.test(word.replace("password", "")) && roleAt(parts, at),
  );
  return index < 0 || parts.slice(index).some((word) => ATTRIBUTES.has(word)) ? undefined : roleAt(parts, index);
}
