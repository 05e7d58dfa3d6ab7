import type { Command } from "commander";

export function register(program: Command): void {
  program
    .command("demo")
    .description("gate a clean and an unsafe change in each sample service")
    .option("--serve", "open the dashboard on a temporary gateway, and make the runs there")
    .action(async ({ serve }: { serve?: boolean }) => {
      if (serve) return (await import("../setup/demo/serve.ts")).serveDemo();
      const { runDemo } = await import("../setup/demo/terminal.ts");
      process.exitCode = (await runDemo()) ? 0 : 1;
    });
}
