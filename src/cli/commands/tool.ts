import { type Command, Option } from "commander";
import type { ToolFlags } from "../gateway/tool/access.ts";
import type { CallFlags, DiscoverFlags, ListFlags } from "../gateway/tool/use.ts";
import { gatewayOption } from "../gateway/url-option.ts";

const manage = () => import("../gateway/tool/manage.ts");
const use = () => import("../gateway/tool/use.ts");

export function register(program: Command): void {
  const tool = program.command("tool").description("push, find and call the tools in a gateway's registry");
  const subcommand = (usage: string, description: string): Command =>
    tool.command(usage).description(description).addOption(gatewayOption().makeOptionMandatory());
  const listing = (usage: string, description: string): Command =>
    subcommand(usage, description)
      .option("--capability <name>", "only tools with this capability")
      .addOption(new Option("--format <format>", "how to write the result").choices(["text", "json"]).default("text"));
  const change = (verb: "reset" | "evaluate" | "deprecate", description: string): Command =>
    subcommand(`${verb} <name@version>`, description)
      .option("--reason <text>", "for the audit log")
      .action(async (label: string, flags: ToolFlags) => (await manage()).change(verb, label, flags));

  subcommand(
    "push <manifest>",
    "push a version from a YAML or JSON file, or a shipped adapter by name, and run its evals",
  )
    .addHelpText(
      "after",
      "\nShipped adapters: bandit, ruff, gitleaks.\nExit status: 0 eligible, 1 gated, 2 could not push.",
    )
    .action(async (path: string, flags: ToolFlags) => (await manage()).push(path, flags));

  listing("list [name]", "list every version and its standing").action(
    async (name: string | undefined, flags: ListFlags) => (await use()).list(name, flags),
  );

  listing("discover [words...]", "rank the eligible tools that do what the words say")
    .option("--max-cost <usd>", "only tools that declare at most this cost for a call")
    .option("--max-latency <ms>", "only tools that declare at most this p95 latency")
    .option("--limit <count>", "how many to show (default: 5)")
    .action(async (words: string[], flags: DiscoverFlags) => (await use()).discover(words.join(" "), flags));

  subcommand("call <name[@version]>", "call a tool and print its output")
    .option("--input <file>", "its input, as JSON (default: standard input)")
    .action(async (label: string, flags: CallFlags) => (await use()).call(label, flags));

  change("reset", "close a broken circuit and run the evals again");
  change("evaluate", "run a version's evals again now");
  change("deprecate", "take a version out of use for good");
}
