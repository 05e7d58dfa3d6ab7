import type { AuditCheck } from "../../contracts/api/index.ts";
import { counted } from "../../contracts/common/wording.ts";
import { type AccessFlags, callGateway, withDatabase } from "../gateway/access.ts";

/** Prints whether the audit log's hash chain is sound. Exit 1 when it is not. */
export async function verifyAuditLog(flags: AccessFlags): Promise<void> {
  const { rows, head, fault } = flags.url
    ? await callGateway<AuditCheck>(flags.url, "GET", "/audit/verify")
    : await withDatabase(flags, "refuse", (await import("../../db/access/audit.ts")).verifyAudit);
  if (fault) {
    console.log(`The audit log has been altered: row ${fault.id} ${fault.problem}.`);
    process.exitCode = 1;
  } else console.log(`The audit log is sound: ${counted(rows, "row")}, ending in ${head}.`);
}
