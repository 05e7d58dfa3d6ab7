import { entropy, isPlaceholder, looksRandom } from "./randomness.ts";
import type { SecretKind, SecretMatch } from "./rule.ts";

const PASSWORD: SecretKind = { id: "password", name: "password", evidence: "generic" };
const CREDENTIAL: SecretKind = { id: "generic", name: "credential", evidence: "generic" };

const NAME_END = /(?:secret|pass|pwd|token|key|credential|auth)[\w.-]{0,24}/.source;
const TYPE = /(?::[ \t]?&?[\w[\]]{1,20}|[ \t]string)[ \t]{0,3}=/.source;
/** An assignment, a mapping, an argument that follows its name, an XML element or attribute, or a fallback. */
const LINK = `(?:\\\\?["'\`]\\]?)?(?:${TYPE}|[ \\t]{0,40}(?::=|=>|[:=]|\\|\\||\\?\\?)|(?<=["']),|["']?\\)[ \\t](?:or|\\|\\|)|>|[ \\t]value=|\\()`;
const OPENING = /(?:[ \t]{0,40}|[ \t]?\(?\r?\n[ \t+]{1,40}(?=["']))(?:[bru@]?\\?(["'`]))?(?:(?:Bearer|Basic|Token) )?/
  .source;
const NAMED_VALUE = new RegExp(`(${NAME_END})${LINK}${OPENING}(?=([!#-&(-[\\]-_a-~]{10,512}))`, "gi");
const CALL_START = /\w\(\s*["']$/;
const NAME_START = /[\w.-]{0,60}$/;

const words = (list: string): Set<string> => new Set(list.split(" "));
/** Words after the one that matters: `SECRET_KEY_BASE`, `token_prod`. */
const SUFFIXES = words(
  "value val string str hex base b v raw bytes prod production live staging dev test old new default primary secondary",
);
/** Words that make a key or token something other than a credential. */
const NOT_SECRET = words(
  "public pub publishable site cache primary foreign sort partition row object storage idempotency lookup dedup unique hash hashed encrypted sealed host gpg pgp ssh search algolia docsearch page next continuation sync cancel csrf xsrf example sample fake dummy mock expected invalid wrong translation message data file project index group item node websocket request lock change update verification",
);
/** Hashes, ciphertexts, public keys and addresses, paths, links, versions and dates. */
const NOT_A_VALUE =
  /^(\$\w{1,12}\$|[a-z][a-z\d_]{2,}\$\w*\$[\w+/=$]*$|(sha\d+|md5|h1|pbkdf2\w*|bcrypt\w*|argon2\w*|scrypt)[-:$_]|\{\w+\}|ENC[[(]|0x[\da-f]{40}$|pk[_.]|phc_|pub[\da-f]{32}$|sb_publishable_|ssh-|AAAA[BCE]|MI[IG]\w{5}BgkqhkiG9w0BAQEFAA|arn:|urn:|\.{1,2}\/|\/(etc|var|run|usr|home|tmp|opt|app|api|dev|mnt)\/|~\/|[a-z][\w+]*:\/\/|\d{4}-\d\d-\d\d|[\^~><=]*v?\d+\.\d+\.)|\.(pem|key|json|ya?ml|txt|[jt]sx?|py|html|png|svg|p12|crt)$|@[\w-]+\.[a-z]{2,}$/i;
const TOKEN_CHARACTERS = /^[\w+/=.~:-]+$/;
/** `AWS4-HMAC-SHA256`, `fs.s3.kms.keyId`: a name made of abbreviations. */
const SHORT_PARTS = /^([A-Za-z\d]{1,6}[_.-]){2,5}[A-Za-z\d]{1,6}$/;
const EXPRESSION = /[([{]|^[A-Za-z_$][\w$]*((\??\.|::|->)[A-Za-z_$][\w$]*)+!?$|^[$*&@][A-Za-z_][\w.]*$/;

function roleOfName(name: string): "password" | "secret" | "key" | undefined {
  const parts = (name.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g) ?? []).map((part) => part.toLowerCase());
  while (SUFFIXES.has(parts.at(-1) ?? "")) parts.pop();
  const [last = "", ...before] = parts.reverse();
  if (before.slice(0, 2).some((word) => NOT_SECRET.has(word))) return undefined;
  if (/pass(word|wd|phrase)$|^(db)?(pass|pwd)$/.test(last)) return "password";
  if (/secret$|^secretkey$/.test(last) || (last === "key" && before[0] === "secret")) return "secret";
  if (/token$|^(api|access|private|auth|app)key$|^credentials?$|^auth(orization)?$/.test(last)) return "key";
  return last === "key" && before.length > 0 ? "key" : undefined;
}

/** A person's idea of a strong password, such as a word with digits and signs worked in. */
function isComposed(value: string): boolean {
  const classes = [/[a-z]/, /[A-Z]/, /\d/, /[^\w./-]/].filter((pattern) => pattern.test(value)).length;
  return classes >= 3 && /\d/.test(value) && entropy(value) >= 3 && !/test|passw|^\^|\[\w-\w/i.test(value);
}

function kindOf(role: "password" | "secret" | "key", value: string): SecretKind | undefined {
  if (NOT_A_VALUE.test(value) || isPlaceholder(value)) return undefined;
  if (role === "password")
    return (value.length >= 12 && looksRandom(value)) || isComposed(value) ? PASSWORD : undefined;
  if (value.length < 16 || (role === "key" && !TOKEN_CHARACTERS.test(value) && value.length < 32)) return undefined;
  return looksRandom(value) && !SHORT_PARTS.test(value) ? CREDENTIAL : undefined;
}

/** Whether `link` gives the value this name, where the same signs may only stand between two neighbours. */
function isNaming(before: string, name: string, link: string): boolean {
  if (/^["'],/.test(link)) return CALL_START.test(before);
  if (link.startsWith("(")) return /(^|\.)(set|with)/i.test(name);
  // `AWS::IAM::AccessKey` is a type, and `:secret:name` a part of an address.
  return !(before.endsWith(":") && /^["']?:/.test(link) && (before.endsWith("::") || link === ":"));
}

/** Values with no format of their own, known by the name that they are given. */
export function* namedValues(text: string): Generator<SecretMatch> {
  let examined = 0;
  for (const { 0: lead, 1: nameEnd = "", 2: quote, 3: run = "", index } of text.matchAll(NAMED_VALUE)) {
    const start = index + lead.length;
    if (start < examined) continue;
    const closed = quote !== undefined && [quote, "\\"].includes(text.charAt(start + run.length));
    if (quote && !closed) continue;
    const value = closed ? run : run.replace(/(<\/|[;,]|&\w+=).*$|[)}\]]+$/, "");
    if (value.length < 10 || (!closed && (EXPRESSION.test(value) || /[(,]\s*$/.test(lead)))) continue;

    const name = NAME_START.exec(text.slice(Math.max(index - 60, 0), index))?.[0] + nameEnd;
    const nameStart = index + nameEnd.length - name.length;
    if (!isNaming(text.slice(Math.max(nameStart - 40, 0), nameStart), name, lead.slice(nameEnd.length))) continue;
    const role = roleOfName(name);
    if (role) examined = start + value.length;
    const kind = role && kindOf(role, value);
    // Unquoted, `userPassword2` is as likely a variable as a password.
    if (kind && (closed || !/^\w+$/.test(value) || looksRandom(value)))
      yield { kind, start, end: start + value.length };
  }
}
