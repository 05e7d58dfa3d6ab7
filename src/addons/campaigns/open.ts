import { randomUUID } from "node:crypto";
import { type AgentRoster, NO_AGENT } from "../../config/agents.ts";
import type { RepairRequest, ResearchRequest } from "../../contracts/api/campaigns.ts";
import type { Charter } from "../../contracts/campaigns/charter.ts";
import { InputError } from "../../contracts/common/errors.ts";
import type { RunDocument } from "../../contracts/decision/run-document.ts";
import { appendAudit } from "../../db/access/audit.ts";
import { insertCampaign } from "../../db/campaigns/campaigns.ts";
import { type Db, transaction } from "../../db/connection/transaction.ts";
import type { Conditions } from "../../db/schema/campaigns.ts";
import type { Tree } from "../../git/tree.ts";
import { shellCommands } from "../../languages/runners/shell.ts";
import { climbLadder } from "../../tools/decision/ladder.ts";
import { exclusionsOf } from "../../tools/review/exclusions.ts";
import { chooseAgent } from "./agent-choice.ts";
import { emptyBoard } from "./board.ts";
import { openLedger } from "./ledger.ts";
import { obstaclesOf } from "./runs/obstacles.ts";
import { requiredTestsOf } from "./runs/required-tests.ts";

const DEFAULT_BUDGET = { submissions: 10, tokens: 1_000_000, minutes: 120 };
const DEFAULT_REPEATS = 5;

/** The part of a charter that says what the campaign is about. */
export type Subject = Pick<Charter, "question" | "baseline" | "criterion">;
export type Place = Pick<Charter, "repo" | "url" | "branch">;

/** The criterion is the gate itself, on the held run's own policy, settings and clock. */
export function repairOf(run: RunDocument): Subject & { conditions: Conditions } {
  const { run_id, event, inputs, env_context, decision, change_profile: profile } = run;
  if (!decision || !inputs || !profile)
    throw new InputError("The run has no verdict on a change, so there is nothing to repair.");
  if (inputs.mode === "audit") throw new InputError("An audit judges no change, so there is nothing to repair.");
  if (decision.decision === "promote") throw new InputError("This change already promotes.");
  const { transition } = decision;
  const atBest = climbLadder(inputs.policy, transition, { score: 0, band: "low" });
  if (atBest.verdict !== "promote") throw new InputError(`No edit can make this change promote. ${atBest.why}`);
  if (decision.guards.some(({ id }) => id === "freeze")) throw new InputError("No edit can lift a freeze.");

  const secrets = run.review_report?.findings.filter(({ category }) => category === "secret") ?? [];
  const criterion = {
    ...{ kind: "repair" as const, run_id, base: profile.base_sha, pr_id: event.change.pr_id ?? null, transition },
    obstacles: obstaclesOf(run),
    leaks: [...new Set(secrets.map(({ title, file }) => `${title} (${file})`))],
  };
  const question = `Make this change promote from ${transition.from_env} to ${transition.to_env}: ${event.change.title}`;
  const conditions = { event, inputs, env_context, witnesses: requiredTestsOf(run) };
  return { question, baseline: profile.head_sha, criterion, conditions };
}

/** A file that the command names is one of the criterion's, whether or not it is listed. */
export function researchOf({ question, criterion }: ResearchRequest, baseline: Tree): Subject {
  const { files: listed = [], repeats = DEFAULT_REPEATS, min_gain = 0 } = criterion;
  const paths = [...baseline.files.keys()];
  const unmatched = listed.find((glob) => !glob.startsWith("!") && !paths.some(exclusionsOf([glob]).path));
  if (unmatched) throw new InputError(`The baseline has no file that matches "${unmatched}".`);
  const words = shellCommands(criterion.command).flatMap((command) => command.words);
  const named = words.map((word) => word.replace(/^\.\//, "")).filter((path) => baseline.files.has(path));
  const files = [...new Set([...listed, ...named])];
  if (files.length === 0) throw new InputError("Name the files that do the measuring, so that no agent can edit them.");
  return {
    question,
    baseline: baseline.commit,
    criterion: { kind: "research", ...criterion, files, repeats, min_gain },
  };
}

export function charterOf(roster: AgentRoster, request: RepairRequest, place: Place, subject: Subject): Charter {
  const { question, baseline, criterion } = subject;
  const implementer = chooseAgent(roster, request.implementer);
  return {
    ...{ ...place, question, baseline, criterion, implementer },
    budget: { ...DEFAULT_BUDGET, ...request.budget },
    implementers: request.implementers ?? 1,
    critic: request.critic === NO_AGENT ? null : chooseAgent(roster, request.critic ?? implementer.name),
  };
}

export function openCampaign(db: Db, charter: Charter, conditions: Conditions, actor: string): Promise<string> {
  const { repo, question, criterion } = charter;
  const [id, run_id] = [randomUUID(), criterion.kind === "repair" ? criterion.run_id : null];
  return transaction(db, async (tx) => {
    await insertCampaign(tx, { id, repo, run_id, question, status: "active", board: emptyBoard(charter), conditions });
    await (await openLedger(tx, id)).append({ kind: "opening", author: actor, summary: question, body: { charter } });
    await appendAudit(tx, { actor, action: "campaign.opened", repo, run_id, payload: { campaign: id } });
    return id;
  });
}
