import type { Command } from "commander";
import type { AttestationFlags } from "../verify-attestation.ts";

export function register(program: Command): void {
  program
    .command("verify")
    .description("check offline that a commit was cleared for an environment")
    .argument("<attestation>", "from the gateway's GET /runs/ID/attestation")
    .option("--key <file>", "trusted public keys (repeatable)", (path, paths: string[] = []) => [...paths, path])
    .option("--commit <id>", "the commit to be deployed")
    .option("--env <name>", "the environment that it is to enter")
    .option("--repo <name>", "also require this repository")
    .option("--run <file>", "also require that this is the run document that was signed")
    .option("--policy <file>", "also require that the run was judged under this policy")
    .addHelpText("after", "\nExit status: 0 verified, 1 refused, 2 could not run.")
    .action(async (path: string, flags: AttestationFlags) => {
      const { verifyAttestation } = await import("../verify-attestation.ts");
      process.exitCode = verifyAttestation(path, flags) ? 0 : 1;
    });
}
