import { type Command, Option } from "commander";
import type { SelectOptions } from "../gate/select.ts";

export function register(program: Command): void {
  program
    .command("select")
    .description("list the tests that a change can break, without running them")
    .argument("[dir]", "a folder in the repository", ".")
    .option("--base <ref>", "what to compare with (default: the default branch)")
    .option("--head <ref>", "the change (default: the working tree, with uncommitted and untracked files)")
    .addOption(new Option("--format <format>", "how to write the result").choices(["text", "json"]).default("text"))
    .option("--output <file>", "write the result here instead of to standard output")
    .addHelpText("after", "\nIn a pipe or a file the text is one test a line:\n  sentinel select | xargs -r pytest")
    .action(async (dir: string, flags: SelectOptions) => {
      const { printSelection } = await import("../gate/select.ts");
      await printSelection({ ...flags, dir });
    });
}
