import type { KeyObject } from "node:crypto";
import { readText } from "../../config/operator.ts";
import type { Identity } from "../../contracts/api/index.ts";
import type { PublicKey } from "../../contracts/proof/attestation.ts";
import { appendAudit } from "../../db/access/audit.ts";
import { type Tx, transaction } from "../../db/connection/transaction.ts";
import { addSigningKey, listPublicKeys, lockSigningKeys, storedPrivateKey } from "../../db/outcomes/attestations.ts";
import { oncePer } from "../../git/once-per.ts";
import { newPrivateKeyPem, publicKeyOf, readPrivateKey } from "../../proof/attestation/keys.ts";
import { ApiError } from "../api-error.ts";
import { actorOf } from "../auth/access.ts";
import type { GatewayConfig } from "../config.ts";
import type { Gateway } from "../gateway.ts";

const STORED = "The stored signing key";

/** Read once, so that every signature is by the key that was published at the start. */
const operatorKey = oncePer(({ env }: GatewayConfig): KeyObject | undefined => {
  const path = env.SENTINEL_SIGNING_KEY_FILE;
  return path ? readPrivateKey(readText(path), `SENTINEL_SIGNING_KEY_FILE (${path})`) : undefined;
});

async function firstKey(tx: Tx): Promise<string> {
  await lockSigningKeys(tx);
  const stored = await storedPrivateKey(tx);
  if (stored) return stored;
  const pem = newPrivateKeyPem();
  const key = publicKeyOf(readPrivateKey(pem, STORED));
  // After a restore, or once the operator's file is gone.
  if ((await listPublicKeys(tx)).length > 0) {
    await appendAudit(tx, { actor: "system:gateway", action: "signing_key.rotated", payload: { kid: key.kid } });
  }
  await addSigningKey(tx, key, pem);
  return pem;
}

export async function signingKey({ config }: Gateway, tx: Tx): Promise<KeyObject> {
  return operatorKey(config) ?? readPrivateKey((await storedPrivateKey(tx)) ?? (await firstKey(tx)), STORED);
}

/** Publishes the key before anything is signed with it, and refuses a bad key file at the start. */
export function prepareSigningKey(gateway: Gateway): Promise<void> {
  return transaction(gateway.db, async (tx) => addSigningKey(tx, publicKeyOf(await signingKey(gateway, tx))));
}

export function rotateSigningKey({ config, db }: Gateway, caller: Identity): Promise<PublicKey> {
  if (operatorKey(config)) {
    throw new ApiError(409, "key_from_file", "The key comes from SENTINEL_SIGNING_KEY_FILE: replace it and restart.");
  }
  const pem = newPrivateKeyPem();
  const key = publicKeyOf(readPrivateKey(pem, STORED));
  return transaction(db, async (tx) => {
    await appendAudit(tx, { actor: actorOf(caller), action: "signing_key.rotated", payload: { kid: key.kid } });
    await lockSigningKeys(tx);
    await addSigningKey(tx, key, pem);
    return key;
  });
}
