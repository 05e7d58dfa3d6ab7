import { existsSync } from "node:fs";
import { drizzle } from "drizzle-orm/node-postgres";
import { InputError } from "../../contracts/common/errors.ts";
import { counted } from "../../contracts/common/wording.ts";
import type { Contents } from "../../db/backup/format.ts";
import { restoreBackup } from "../../db/backup/restore.ts";
import { writeBackup } from "../../db/backup/write.ts";
import { storedPrivateKey } from "../../db/outcomes/attestations.ts";
import { assertWritable } from "../terminal/output.ts";
import { type AccessFlags, withEngine } from "./access.ts";

const ADVICE = "Stop the gateway first.";
const NEW_KEY =
  "Unless SENTINEL_SIGNING_KEY_FILE is set, the gateway will sign with a new key: once it runs, give your deploy jobs /api/v1/attestation-keys again.";

/** Where `--url` is no choice, a flag that loses to a variable would act on the wrong database unseen. */
function refuseTwoDatabases({ dataDir }: AccessFlags): void {
  if (dataDir && process.env.DATABASE_URL?.trim()) throw new InputError("Give --data-dir or DATABASE_URL, not both.");
}

function summaryOf(contents: Contents): string {
  const rows = Object.values(contents).reduce((sum, count) => sum + count, 0);
  const [runs = 0, audit = 0] = [contents["public.runs"], contents["public.audit_events"]];
  return `${counted(runs, "run")} and ${counted(audit, "audit row")} (${counted(rows, "row")} in all)`;
}

export async function backup(file: string, flags: AccessFlags): Promise<void> {
  refuseTwoDatabases(flags);
  assertWritable(file);
  const { contents, masked } = await withEngine(flags, "refuse", ADVICE, (engine) => writeBackup(engine, file));
  console.log(`Wrote ${summaryOf(contents)} to ${file}. It holds source code, and no signing key.`);
  if (masked.size > 0) {
    console.log(`Keys in ${[...masked].join(", ")} are masked in the file, but still in the database: rotate them.`);
  }
}

export async function restore(file: string, flags: AccessFlags): Promise<void> {
  refuseTwoDatabases(flags);
  if (!existsSync(file)) throw new InputError(`${file} does not exist.`);
  await withEngine(flags, "create", ADVICE, async (engine) => {
    const contents = await restoreBackup(engine, file);
    console.log(`Restored ${summaryOf(contents)}.`);
    if (contents["public.signing_keys"] && !(await storedPrivateKey(drizzle(engine.pool)))) console.log(NEW_KEY);
  });
}
