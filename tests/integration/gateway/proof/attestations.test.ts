import { join } from "node:path";
import { expect, test } from "vitest";
import { newPrivateKeyPem, publicKeyOf, readPrivateKey } from "../../../../src/proof/attestation/keys.ts";
import { sentinel } from "../../../support/cli.ts";
import { eventFor, testGateway } from "../../../support/gateway.ts";
import { tempDir, tempRepo } from "../../../support/repo.ts";

const json = (files: Record<string, unknown>) =>
  tempDir(Object.fromEntries(Object.entries(files).map(([name, value]) => [name, JSON.stringify(value)])));

function docsChange() {
  const repo = tempRepo({ base: { "README.md": "1\n" } });
  return { ...repo, headSha: repo.commit({ "README.md": "2\n" }) };
}

test("an approved promotion verifies offline, also after a rotation, and its document replays", async () => {
  const { url, admin, as } = await testGateway();
  const repo = docsChange();
  const first = await admin.run(eventFor(repo, { branch: "main" }));
  const old = await admin.get(`/runs/${first.run_id}/attestation`);
  const waiting = await admin.run(eventFor(repo, { branch: "main" }, "test", "canary"));
  const path = `/runs/${waiting.run_id}`;
  expect((await admin.call("GET", `${path}/attestation`)).body.error.code).toBe("not_final");

  const rotated = await admin.post("/attestation-keys");
  await (await as("approver", { name: "approver-1" })).post(`/approvals/${waiting.approval!.id}`, {
    action: "approve",
  });
  const keys = await (await fetch(`${url}/api/v1/attestation-keys`)).json();
  const [fresh, run] = [await admin.get(`${path}/attestation`), await admin.get(path)];
  expect(keys).toEqual({ keys: [rotated, expect.objectContaining({ kid: old.signatures[0].keyid })] });
  expect(fresh.signatures[0].keyid).toBe(rotated.kid);

  const cwd = json({ old, fresh, keys, run, altered: { ...run, usage: { stages: [] } } });
  const verify = (...args: string[]) =>
    sentinel(["verify", ...args, "--key", "keys", "--commit", repo.headSha], { cwd });
  expect(await verify("old", "--env", "test")).toMatchObject({ code: 0 });
  expect(await verify("fresh", "--env", "canary", "--run", "run")).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("approved by approver-1"),
  });
  expect(await verify("fresh", "--env", "canary", "--run", "altered")).toMatchObject({ code: 1 });
  expect(await sentinel(["replay", "run"], { cwd })).toMatchObject({ code: 0 });
  const audit = await sentinel(["verify", "--audit", "--url", url], { env: { SENTINEL_TOKEN: admin.token } });
  expect(audit).toMatchObject({ code: 0, stdout: expect.stringContaining("The audit log is sound") });
});

test("signs with the operator's key file, which only the operator rotates", async () => {
  const pem = newPrivateKeyPem();
  const dir = tempDir({ "key.pem": pem, "bad.pem": "text" });
  const withKey = (name: string) => testGateway({ env: { SENTINEL_SIGNING_KEY_FILE: join(dir, name) } });
  await expect(withKey("bad.pem")).rejects.toThrow("must hold an unencrypted Ed25519 private key");

  const { admin } = await withKey("key.pem");
  const key = publicKeyOf(readPrivateKey(pem, "key"));
  const failed = await admin.run(eventFor(docsChange(), { head_sha: "c".repeat(40) }));
  const { payload, signatures } = await admin.get(`/runs/${failed.run_id}/attestation`);
  expect(signatures[0].keyid).toBe(key.kid);
  expect(JSON.parse(atob(payload)).predicate).toMatchObject({ outcome: "failed", decision: null });
  expect(await admin.get("/attestation-keys")).toEqual({ keys: [key] });
  expect((await admin.call("POST", "/attestation-keys")).status).toBe(409);
});
