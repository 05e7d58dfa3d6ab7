import type { Command } from "commander";

export function register(program: Command): void {
  program
    .command("learn")
    .description("run every test and record what it executes, so that later changes run fewer")
    .argument("[dir]", "a folder in the repository", ".")
    .option("--head <ref>", "the commit to learn", "HEAD")
    .action(async (dir: string, { head }: { head: string }) => {
      const { learnAndReport } = await import("../gate/learn.ts");
      await learnAndReport(dir, head);
    });
}
