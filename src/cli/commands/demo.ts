import type { Command } from "commander";

export function register(program: Command): void {
  program
    .command("demo")
    .description("gate a clean and an unsafe change in each sample service")
    .action(async () => {
      const { runDemo } = await import("../demo/terminal.ts");
      process.exitCode = (await runDemo()) ? 0 : 1;
    });
}
