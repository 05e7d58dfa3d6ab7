import { desc, eq, isNotNull, ne, sql } from "drizzle-orm";
import type { Attestation, PublicKey } from "../../contracts/proof/attestation.ts";
import type { Queries, Tx } from "../connection/transaction.ts";
import { attestations, signingKeys } from "../schema/attestations.ts";

/** Held until `tx` ends, so that two gateways that start together agree on one key. */
export async function lockSigningKeys(tx: Tx): Promise<void> {
  await tx.execute(sql`select pg_advisory_xact_lock(hashtextextended('sentinel:signing-keys', 0))`);
}

export async function storedPrivateKey(db: Queries): Promise<string | undefined> {
  return (await db.select().from(signingKeys).where(isNotNull(signingKeys.private_pem)))[0]?.private_pem ?? undefined;
}

/** Erases the private half of every other key. Changes nothing when the key is known already. */
export async function addSigningKey(tx: Tx, public_key: Required<PublicKey>, private_pem?: string): Promise<void> {
  const { kid } = public_key;
  const added = await tx.insert(signingKeys).values({ kid, public_key, private_pem }).onConflictDoNothing();
  if (added.rowCount === 0) return;
  await tx.update(signingKeys).set({ private_pem: null }).where(ne(signingKeys.kid, kid));
}

/** Newest first. */
export async function listPublicKeys(db: Queries): Promise<PublicKey[]> {
  const rows = await db.select({ key: signingKeys.public_key }).from(signingKeys).orderBy(desc(signingKeys.created_at));
  return rows.map(({ key }) => key);
}

export async function saveAttestation(tx: Tx, run_id: string, envelope: Attestation): Promise<void> {
  await tx.insert(attestations).values({ run_id, envelope }).onConflictDoNothing();
}

export async function findAttestation(db: Queries, runId: string): Promise<Attestation | undefined> {
  return (await db.select().from(attestations).where(eq(attestations.run_id, runId)))[0]?.envelope;
}
