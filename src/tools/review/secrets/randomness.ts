/** For each letter, those that often follow it in English words and in identifiers. */
const FOLLOWERS = (
  "bcdgilmnprstuvy aeiloruy acehiklortu adeiorsu acdefglmnpqrstvwxy aefiloru aehilnoru aeiot abcdefglmnoprstvz " +
  "aeosu ei adeilostuy abeimopu acdefginostu bcdfgklmnoprstuvw aehiloprtu u acdegikmnorstuvy acehiopstuwy " +
  "aehiorstuy abcdegilmnprst aeio aehior pt eops ae"
).split(" ");

const PLACEHOLDER_WORDS =
  /example|placeholder|change[_-]?(me|this|it)|replace|redacted|dummy|sample|insert|foobar|deadbeef|not[_-]?(a[_-]?)?(real|secret)/i;
/** Short enough to turn up by chance inside a random key, so they count only as words of their own. */
const SHORT_WORDS =
  /(^|[_.:/ -])(your|here|fake|mock|todo|YOUR|HERE|FAKE|MOCK|TODO)([_.: -]|\d{0,4}$|[a-z]{3}|[A-Z][a-z]{2}|[A-Z]{3})|^(my|MY)[_-]\D{3}|^(Your|Fake)[A-Z]/;
const TEMPLATE =
  /\$\{[\w.:-]{2}|^\$\(|\$\([A-Z_]{3,}\)|\{\{|#\{\w|<%|%\(\w+\)s|^\$([A-Z_][A-Z\d_]*|[a-z_][A-Za-z_]*\d?)$|^%\w+%$|<[\w .-]+>|\{[\w.]*\}|^\[.*\]$|\.\.\.|…|\*{4}|x{6}|X{6}|0{10}/;

function shareOfPairs(value: string, counts: (first: number, second: number) => boolean): number {
  let count = 0;
  for (let index = 1; index < value.length; index++) {
    if (counts(value.charCodeAt(index - 1), value.charCodeAt(index))) count++;
  }
  return count / Math.max(value.length - 1, 1);
}

/** Shannon entropy, in bits a character. */
export function entropy(value: string): number {
  const counts = new Map<string, number>();
  for (const character of value) counts.set(character, (counts.get(character) ?? 0) + 1);
  let bits = 0;
  for (const count of counts.values()) bits -= (count / value.length) * Math.log2(count / value.length);
  return bits;
}

/** Entropy alone cannot tell a key from a long identifier. Common letter pairs can: words have 70%, keys 20%. */
export function readsAsWords(value: string): boolean {
  // Capitals count where they begin a word or fill it. Scattered among small letters, they are the mark of a key.
  const parts = value.split(/[_./-]/).map((part) => (/[a-z]/.test(part) ? part : part.toLowerCase()));
  const joined = parts.join("").replaceAll(/[A-Z](?=[a-z]{2})/g, (capital) => capital.toLowerCase());
  return shareOfPairs(joined, (a, b) => FOLLOWERS[a - 97]?.includes(String.fromCharCode(b)) ?? false) > 0.48;
}

/** `abcdef123456`, `0000`, `a1b2c3d4`: typed along the alphabet. */
function isSequence(value: string): boolean {
  const neighbours = (text: string): number => shareOfPairs(text, (a, b) => b === a || b === a + 1);
  const lower = value.toLowerCase();
  const [letters, digits] = [lower.replaceAll(/[^a-z]/g, ""), lower.replaceAll(/\D/g, "")];
  return neighbours(lower) > 0.55 || (value.length >= 16 && neighbours(letters) > 0.65 && neighbours(digits) > 0.65);
}

/** Stands where a secret would: a template, a reference to a variable, or filler. */
export function isPlaceholder(value: string): boolean {
  return PLACEHOLDER_WORDS.test(value) || SHORT_WORDS.test(value) || TEMPLATE.test(value) || isSequence(value);
}

/** Made by a generator, not by a person. */
export function looksRandom(value: string): boolean {
  const mixedCase = (value.match(/[a-z](?=[A-Z])|[A-Z](?=[a-z])/g)?.length ?? 0) >= value.length / 7;
  if (!/[A-Za-z]/.test(value) || !(/\d/.test(value) || mixedCase)) return false;
  const needed = Math.min(Math.log2(value.length) - 1.25, /^[\da-f-]+$/i.test(value) ? 2.9 : 3.7);
  return entropy(value) >= needed && !readsAsWords(value);
}
