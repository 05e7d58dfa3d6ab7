const SECRETS =
  "password|passwd|pwd|passphrase|passcode|secret|token|otp|credentials?|(api|access|private|signing|reset|encryption) key";
const WORDS = {
  random: new RegExp(
    ` (${SECRETS}|nonce|salt|csrf|xsrf|iv|pin|\\w*session( id| key)?|sid|(verification|reset|confirmation|auth|activation|recovery) code)s? `,
  ),
  digest: new RegExp(` (${SECRETS})s? `),
};
/** Words that make it a fact about a secret, or a name for one. */
const NOT_THE_SECRET =
  / (count|length|len|size|index|idx|delay|timeout|ttl|expiry|jitter|cache|etag|name|type|fake|mock|dummy|sample|cancel|fingerprint) /;

/** Whether a name says that its value must be unguessable (`random`) or cannot be recovered (`digest`). */
export function namesSecret(name: string, use: keyof typeof WORDS): boolean {
  const words = ` ${name
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .replace(/[^A-Za-z]+/g, " ")
    .toLowerCase()} `;
  return WORDS[use].test(words) && !NOT_THE_SECRET.test(words);
}
