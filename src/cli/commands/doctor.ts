import type { Command } from "commander";

export function register(program: Command): void {
  program
    .command("doctor")
    .description("check that this machine and repository are ready")
    .action(async () => {
      const { runGit } = await import("../../tools/git/command.ts");
      process.stdout.write(await runGit(["--version"], { cwd: "." }));
    });
}
