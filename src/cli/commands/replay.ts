import { type Command, Option } from "commander";
import type { ReplayFlags } from "../proof/replay.ts";

export function register(program: Command): void {
  program
    .command("replay")
    .description("recompute a run's score and decision from its document alone")
    .argument("<run.json>", "from `check --format json`, or the gateway's GET /runs/ID")
    .option("--policy <file>", "also say what this policy would have decided")
    .addOption(new Option("--format <format>", "how to write the result").choices(["text", "json"]).default("text"))
    .addHelpText("after", "\nExit status: 0 it matches the recorded verdict, 1 it does not, 2 could not run.")
    .action(async (path: string, flags: ReplayFlags) => {
      const { replayFile } = await import("../proof/replay.ts");
      process.exitCode = replayFile(path, flags) ? 0 : 1;
    });
}
