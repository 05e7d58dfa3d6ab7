import { expect, test } from "vitest";
import { findSecrets } from "../../../../../src/tools/review/secrets/find.ts";
import { HEX, randomText, stripeKey } from "../../../../support/secrets.ts";

const secretsIn = (text: string) => findSecrets(text).map(({ start, end }) => text.slice(start, end));

test.each([
  'KEY="${API_KEY:-VALUE}"',
  ': "${DB_PASSWORD:=VALUE}"',
  'run "${AUTH_TOKEN-VALUE}"',
  'API_TOKEN="${1:-VALUE}"',
  'API_TOKEN="${FIRST:-${SECOND:-VALUE}}"',
  `SECRET="\${SECRET:-'VALUE'}"`,
  '@Value("${payments.api-key:VALUE}")',
  'client-secret: "${OAUTH:VALUE}"',
  `value: "{{ lookup('env', 'API_TOKEN') | default('VALUE') }}"`,
  'token: {{ .Values.bot | default "VALUE" | quote }}',
  'env("SECRET_KEY", default="VALUE")',
  'System.getenv("API_KEY") ?: "VALUE"',
  'ENV.fetch("API_KEY") { "VALUE" }',
  "API_KEY ?= VALUE\r\n",
])("finds the fallback in %s", (form) => {
  const value = randomText(32);
  expect(secretsIn(form.replace("VALUE", value))).toEqual([value]);
});

test.each([
  'KEY="${API_KEY:-}"',
  'KEY="${API_KEY:-change-me-before-use}"',
  'KEY="${API_KEY:-$OTHER_API_KEY_2}"',
  'KEY="${API_KEY:-$(cat</run/k3y/X9f2Lq)}"',
  'KEY="${API_KEY:+VALUE}"',
  'KEY="${API_KEY:?VALUE}"',
  'REVISION="${COMMIT:-VALUE}"',
  'FILE="${API_KEY_FILE:-/run/secrets/VALUE}"',
])("sees no secret in %s", (form) => {
  expect(secretsIn(form.replace("VALUE", randomText(32)))).toEqual([]);
});

test.each([
  ["encrypted:", 120],
  ["vault:v1:", 60],
  ["AgB", 700],
  ["AQICAH", 200],
  ["gAAAAA", 100],
  ["U2FsdGVkX1", 54],
])("a value that starts %s is ciphertext", (prefix, length) => {
  const value = prefix + randomText(length);
  expect(secretsIn(`API_KEY="${value}"\nDB_PASSWORD=${value}\n`)).toEqual([]);
});

test("a section of ciphertext hides nothing beside it, nor a key that was left in it unencrypted", () => {
  const [plain, stripe, short, opener] = [randomText(44), stripeKey(), randomText(20), randomText(64, HEX)];
  const text = `kind: SealedSecret
spec:
  encryptedData:
    password: ${randomText(90)}==

    # Rotated yearly.
    api_key: "${randomText(200)}"
    stripe_key: ${stripe}
    db_password: ${short}
  template:
    data:
      token: ${plain}
---
{"encryptedData":{"token":"${randomText(90)}"},"DOTENV_PRIVATE_KEY":"${opener}"}
`;
  for (const saved of ["\n", "\r\n", "\r"].map((end) => text.replaceAll("\n", end)))
    expect(secretsIn(saved)).toEqual([stripe, short, plain, opener]);
});
