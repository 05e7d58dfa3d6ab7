import { type Command, Option } from "commander";

const DIR = "a folder in the repository whose own rules count (default: the current one)";
const format = (): Option =>
  new Option("--format <format>", "how to write the result").choices(["text", "json"]).default("text");

export function register(program: Command): void {
  const rules = program.command("rules").description("list, explain and test the rules, with your team's own");
  rules
    .command("list")
    .description("list every rule that a finding can have, and your team's rule files")
    .argument("[dir]", DIR)
    .addOption(format())
    .action(async (dir: string | undefined, flags) => (await import("../rules/describe.ts")).listRules(dir, flags));
  rules
    .command("explain")
    .description("say what a rule means, with an example and the remedy")
    .argument("<id>", "a rule, such as python/sql-injection, or its last part")
    .argument("[dir]", DIR)
    .addOption(format())
    .action(async (id: string, dir: string | undefined, flags) =>
      (await import("../rules/describe.ts")).explainRule(id, dir, flags),
    );
  rules
    .command("test")
    .description("run the examples of your team's rules, as they are in the working tree")
    .argument("[dir]", DIR)
    .option("--built-in", "run the examples of Sentinel's own rules instead")
    .addOption(format())
    .addHelpText("after", "\nExit status: 0 every example passed, 1 one failed, 2 a file is faulty or there is none.")
    .action(async (dir: string | undefined, flags) => (await import("../rules/test.ts")).testRules(dir, flags));
}
