import type { Command } from "commander";
import type { InitOptions } from "../setup/init.ts";

export function register(program: Command): void {
  program
    .command("init")
    .description("write .sentinel.yaml and a report-only GitHub workflow")
    .argument("[dir]", "a folder in the repository", ".")
    .option("--action <location>", "where you host the Action, as OWNER/REPO/action@REF")
    .option("--no-workflow", "write no workflow")
    .option("--force", "replace files that are there already")
    .action(async (dir: string, options: InitOptions) => {
      const { init } = await import("../setup/init.ts");
      console.log((await init(dir, options)).join("\n"));
    });
}
