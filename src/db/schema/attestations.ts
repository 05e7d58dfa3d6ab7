import { pgTable, uuid } from "drizzle-orm/pg-core";
import type { Attestation, PublicKey } from "../../contracts/proof/attestation.ts";
import { instant, json, NOW, text } from "./columns.ts";

/** Every key that has ever signed, so that old attestations still verify. */
export const signingKeys = pgTable("signing_keys", {
  kid: text().primaryKey(),
  public_key: json().$type<PublicKey>().notNull(),
  /** Only for the current key, and only when the gateway made it. */
  private_pem: text(),
  created_at: instant().notNull().default(NOW),
});

// An attestation outlives its run, so `run_id` is no foreign key.
export const attestations = pgTable("attestations", {
  run_id: uuid().primaryKey(),
  envelope: json().$type<Attestation>().notNull(),
});
