import type { Command } from "commander";
import type { SteeringRequest } from "../../contracts/api/campaigns.ts";
import type { ReadFlags, ResearchFlags, StartFlags } from "../gateway/campaign.ts";
import { gatewayOption } from "../gateway/url-option.ts";

const actions = (): Promise<typeof import("../gateway/campaign.ts")> => import("../gateway/campaign.ts");

const STEERING: [SteeringRequest["action"], words: string, subject: string | undefined, description: string][] = [
  ["steer", "<text>", undefined, "give the agents an instruction; this also unblocks a campaign"],
  ["answer", "<text>", "question", "answer an agent's question"],
  ["accept", "[text]", "finding", "accept a finding, which then becomes a branch and a pull request"],
  ["reject", "<text>", "finding", "reject a finding, with the reason"],
  ["cancel", "[text]", "run", "cancel an outstanding run"],
  ["stop", "[text]", undefined, "end the agents' work; outstanding runs finish"],
];

export function register(program: Command): void {
  const campaign = program.command("campaign").description("have agents repair a held change or improve a metric");
  const subcommand = (usage: string, description: string): Command =>
    campaign.command(usage).description(description).addOption(gatewayOption().default("http://127.0.0.1:8000"));
  const starter = (usage: string, description: string): Command =>
    subcommand(usage, description)
      .option("--implementer <agent>", "a name from agents.yaml (default: the gateway's model)")
      .option("--critic <agent>", "the same, or none (default: the implementer's)")
      .option("--implementers <count>", "how many work at once (default: 1)")
      .option("--submissions <count>", "the cap on runs (default: 10)")
      .option("--tokens <count>", "the budget of model tokens (default: 1000000)")
      .option("--minutes <count>", "the budget of time for turns and runs (default: 120)")
      .option("--watch", "follow it until it ends or needs a person");

  starter("fix <run>", "start a campaign to make a held change promote").action(
    async (run: string, flags: StartFlags) => (await actions()).fix(run, flags),
  );
  starter("research <repo> <question>", "start a campaign to improve a metric")
    .requiredOption("--command <command>", "writes a JSON object to the file $SENTINEL_METRICS")
    .option("--minimize <metric>", "the key of that object to lower")
    .option("--maximize <metric>", "or the key to raise")
    .option("--files <glob...>", "the files that do the measuring, besides those that the command names")
    .option("--baseline <ref>", "a branch or commit (default: the default branch)")
    .option("--repeats <count>", "measurements of each side, 4 to 10 (default: 5)")
    .option("--min-gain <share>", "the least gain that counts, as in 0.05")
    .action(async (repo: string, question: string, flags: ResearchFlags) =>
      (await actions()).research(repo, question, flags),
    );

  subcommand("list", "list the campaigns").action(async (flags: ReadFlags) => (await actions()).list(flags));
  subcommand("show <id>", "print a campaign's ledger and board")
    .option("--watch", "follow it until it ends or needs a person")
    .option("--json", "print the board and every entry as JSON")
    .action(async (id: string, flags: ReadFlags) => (await actions()).show(id, flags));

  for (const [action, words, subject, description] of STEERING) {
    const command = subcommand(`${action} <id> ${words}`, description);
    if (subject) command.option("--entry <number>", `which ${subject}, if there are several`);
    command.action(async (id: string, text: string | undefined, flags: ReadFlags & { entry?: string }) =>
      (await actions()).steer(id, action, text, flags),
    );
  }
}
