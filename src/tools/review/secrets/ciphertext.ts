import type { SecretMatch } from "./rule.ts";

/** How the tools that encrypt a value for committing begin it. */
export const CIPHERTEXT = new RegExp(
  `^(${[
    /(encrypted|enc|cipher(text)?|sealed|kms|vault:v\d{1,4}|v1:[\w+/=]{16}):[\w+/=-]{24}/, // dotenvx, Vault, Pulumi
    /EJ\[\d:|\$ANSIBLE_VAULT;|\{[\w+/]{20,512}=?=?\}$/, // ejson, Ansible, Jenkins and Maven
    /Ag[A-D][A-Za-z\d+/]{340}/, // Sealed Secrets
    /AQ[EI]CAH|CiQA[\w+/]{60}|AQAAANCMnd8B/, // The key services of AWS and Google, and Windows' own
    /gAAAAA[\w-]{60}|U2FsdGVkX1|eyJpdiI6|YWdlLWVuY3J5cHRpb24|(hQ[EGI]M|wc[BDF]M)A[\w+/]{300}/, // Fernet, OpenSSL, Laravel, age, PGP
  ]
    .map(({ source }) => source)
    .join("|")})`,
);

const SECTION =
  /(?<![\w-])encrypted(?:[_-]?(?:data|values|secrets|env))?["']?[ \t]?[:=](?:[ \t]?(\{)|[ \t]{0,40}(?=[\r\n]))/gi;
const ENCODED = /^[\w+/-]{40,512}={0,2}$/;

/** Where the mapping ends whose key lies from `key` to `start`: at its brace, or where its indentation does. */
function endOf(text: string, key: number, start: number, isBraced: boolean): number {
  const before = text.slice(Math.max(key - 200, 0), key);
  const depth = before.length - Math.max(before.lastIndexOf("\n"), before.lastIndexOf("\r")) - 1;
  const end = isBraced ? /\}/g : new RegExp(`[\\r\\n] {0,${depth}}[^\\s#]`, "g");
  end.lastIndex = start;
  return end.exec(text)?.index ?? text.length;
}

/** Drops the encoded values in a section such as a SealedSecret's `encryptedData`. `matches` are in order. */
export function withoutCiphertext(text: string, matches: SecretMatch[]): SecretMatch[] {
  if (matches.length === 0) return matches;
  const sections: [start: number, end: number][] = [];
  for (const { 0: key, 1: brace, index } of text.matchAll(SECTION)) {
    if (index >= (sections.at(-1)?.[1] ?? 0))
      sections.push([index, endOf(text, index, index + key.length, Boolean(brace))]);
  }
  let at = 0;
  return matches.filter(({ kind, start, end }) => {
    while ((sections[at]?.[1] ?? Number.POSITIVE_INFINITY) <= start) at++;
    const isInside = (sections[at]?.[0] ?? Number.POSITIVE_INFINITY) < start;
    return !(isInside && kind.evidence === "generic" && ENCODED.test(text.slice(start, end)));
  });
}
