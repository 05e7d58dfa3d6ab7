import type { Command } from "commander";

export function register(program: Command): void {
  program
    .command("doctor")
    .description("check that this machine, the repository and the model are ready")
    .argument("[dir]", "a folder in the repository", ".")
    .option("--no-tests", "do not try one test file of each project")
    .addHelpText("after", "\nExit status: 0 ready, 1 something would keep a check from running.")
    .action(async (dir: string, { tests }: { tests: boolean }) => {
      const { doctor } = await import("../setup/doctor/index.ts");
      process.exitCode = (await doctor(dir, tests)) ? 0 : 1;
    });
}
