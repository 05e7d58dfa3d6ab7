import { type Command, Option } from "commander";
import type { AccessFlags } from "../gateway/access.ts";
import type { AttestationFlags } from "../proof/verify-attestation.ts";

type Flags = AttestationFlags & AccessFlags & { audit?: boolean };

async function verify(path: string | undefined, flags: Flags, command: Command): Promise<void> {
  if ((path === undefined) === !flags.audit) command.error("error: name either an attestation or --audit");
  if (path === undefined) return (await import("../proof/verify-audit.ts")).verifyAuditLog(flags);
  const { verifyAttestation } = await import("../proof/verify-attestation.ts");
  process.exitCode = verifyAttestation(path, flags) ? 0 : 1;
}

export function register(program: Command): void {
  const audit = new Option("--audit", "check the gateway's audit log instead");
  program
    .command("verify")
    .description("check offline that a commit was cleared for an environment, or that the audit log is intact")
    .argument("[attestation]", "from the gateway's GET /runs/ID/attestation")
    .option("--key <file>", "trusted public keys (repeatable)", (path, paths: string[] = []) => [...paths, path])
    .option("--commit <id>", "the commit to be deployed")
    .option("--env <name>", "the environment that it is to enter")
    .option("--repo <name>", "also require this repository")
    .option("--run <file>", "also require that this is the run document that was signed")
    .option("--policy <file>", "also require that the run was judged under this policy")
    .addOption(audit.conflicts(["key", "commit", "env", "repo", "run", "policy"]))
    .option("--url <url>", "with --audit: ask this running gateway, with SENTINEL_TOKEN")
    .option("--data-dir <dir>", "with --audit: the embedded database's folder, unless DATABASE_URL is set")
    .addHelpText("after", "\nExit status: 0 verified, 1 refused, 2 could not run.")
    .action(verify);
}
