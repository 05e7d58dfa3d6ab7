import { createPublicKey, generateKeyPairSync, verify } from "node:crypto";
import { describe, expect, test } from "vitest";
import { parsePolicyFile } from "../../../src/config/policy.ts";
import type { OutcomePredicate } from "../../../src/contracts/proof/attestation.ts";
import { openAttestation, signStatement } from "../../../src/proof/attestation/envelope.ts";
import { publicKeyOf, readPublicKeys } from "../../../src/proof/attestation/keys.ts";
import { objectionsTo, statementOf } from "../../../src/proof/attestation/statement.ts";
import { sentinel } from "../../support/cli.ts";
import { NOW } from "../../support/context.ts";
import { decidedRun, STRICT_POLICY } from "../../support/decided.ts";
import { tempDir } from "../../support/repo.ts";

const COMMIT = "a".repeat(40);
const [key, otherKey] = [generateKeyPairSync("ed25519").privateKey, generateKeyPairSync("ed25519").privateKey];
const document = decidedRun();
const statement = (fields: Partial<OutcomePredicate> = {}) =>
  statementOf("acme/shop", COMMIT, document, {
    kind: "promotion",
    transition: { from_env: "dev", to_env: "test" },
    outcome: "cleared",
    advisory: null,
    approvers: ["approver-1"],
    override: null,
    signed_at: NOW,
    ...fields,
  });
const attestation = signStatement(statement(), key);

test("signs the bytes that DSSE prescribes", () => {
  const payload = Buffer.from(attestation.payload, "base64");
  const bytes = Buffer.from(`DSSEv1 28 application/vnd.in-toto+json ${payload.length} ${payload}`);
  expect(verify(null, bytes, createPublicKey(key), Buffer.from(attestation.signatures[0]!.sig, "base64"))).toBe(true);
});

test("opens with any trusted key, in either base64 alphabet, and not when altered", () => {
  const trusted = [otherKey, key].map((each) => createPublicKey(each));
  const urlSafe = { ...attestation, payload: Buffer.from(attestation.payload, "base64").toString("base64url") };
  expect(openAttestation(urlSafe, trusted)).toEqual(statement());
  const altered = [
    { ...attestation, payload: signStatement(statement({ approvers: [] }), key).payload },
    { ...attestation, payloadType: "application/json" },
    { ...attestation, signatures: [] },
    { ...attestation, signatures: [{ sig: "AAAA" }] },
  ];
  expect(altered.map((each) => openAttestation(each, trusted))).toEqual(altered.map(() => undefined));
  expect(openAttestation(attestation, trusted.slice(0, 1))).toBeUndefined();
});

describe("a genuine statement", () => {
  const expected = { commit: COMMIT, env: "TEST", repo: "Acme/Shop", document, policy: document.inputs.policy };

  test("clears its commit, also once the run has moved on", () => {
    const later = { ...document, decision: { ...document.decision, approval_status: "approved" as const } };
    expect(objectionsTo(statement(), { ...expected, document: later })).toEqual([]);
  });

  test.each<[string, Partial<OutcomePredicate>, object]>([
    ["for commit", {}, { commit: "b".repeat(40) }],
    ["for the environment test", {}, { env: "production" }],
    ["for the repository", {}, { repo: "acme/other" }],
    ["not the one signed", {}, { document: { ...document, event: { ...document.event, requested_by: "other" } } }],
    ["another policy", {}, { policy: parsePolicyFile("p.yaml", STRICT_POLICY) }],
    ["outcome is rejected", { outcome: "rejected" }, {}],
    ["outcome is observed", { outcome: "observed" }, {}],
    ["advisory", { advisory: "another base" }, {}],
    ["pull request, not a promotion", { kind: "pull_request" }, {}],
  ])("is refused: %s", (objection, fields, asked) => {
    expect(objectionsTo(statement(fields), { ...expected, ...asked })).toEqual([expect.stringContaining(objection)]);
  });
});

test("reads keys as PEM, and refuses other kinds", () => {
  const pem = (each: typeof key) => createPublicKey(each).export({ type: "spki", format: "pem" }).toString();
  expect(readPublicKeys((pem(key) + pem(otherKey)).replaceAll("\n", "\r\n"), "keys")).toHaveLength(2);
  const wrong = [
    pem(generateKeyPairSync("x25519").privateKey),
    key.export({ type: "pkcs8", format: "pem" }).toString(),
  ];
  for (const text of wrong) expect(() => readPublicKeys(text, "keys")).toThrow("keys must hold Ed25519 public keys");
});

test.each([
  [["--commit", COMMIT, "--env", "test", "--run", "run.json"], 0, "approved by approver-1"],
  [["--commit", COMMIT, "--env", "production"], 1, "Refused. It is for the environment test."],
  [["--commit", "", "--env", "test"], 2, "by its full id"],
])("sentinel verify %j exits %i", async (flags, code, words) => {
  const files = { "a.json": attestation, "keys.json": { keys: [publicKeyOf(key)] }, "run.json": document };
  const cwd = tempDir(Object.fromEntries(Object.entries(files).map(([name, value]) => [name, JSON.stringify(value)])));
  const result = await sentinel(["verify", "a.json", "--key", "keys.json", ...flags], { cwd });
  expect([result.code, result.stdout + result.stderr]).toEqual([code, expect.stringContaining(words)]);
});
