import { setTimeout as sleep } from "node:timers/promises";
import type { Campaign, CampaignSummary, Ledger, SteeringRequest } from "../../contracts/api/campaigns.ts";
import type { Page } from "../../contracts/api/index.ts";
import { InputError } from "../../contracts/common/errors.ts";
import { boardLines, entryLines, standingLine } from "../../reporters/campaign.ts";
import { jsonForLog } from "../../reporters/log-commands.ts";
import { plain } from "../../reporters/terminal.ts";
import { callGateway } from "./access.ts";

export interface ReadFlags {
  url: string;
  watch?: boolean;
  json?: boolean;
}
export type StartFlags = ReadFlags &
  Partial<Record<"implementer" | "critic" | "implementers" | "submissions" | "tokens" | "minutes", string>>;
export type ResearchFlags = StartFlags &
  Partial<Record<"minimize" | "maximize" | "baseline" | "repeats" | "minGain", string>> & {
    command: string;
    files?: string[];
  };

const POLL_MS = 1000;

const pathOf = (id: string): string => `/campaigns/${encodeURIComponent(id)}`;

/** What is no number is sent as it is, and the gateway names it. */
function numeric(text: string | undefined): number | string | undefined {
  return text?.trim() && Number.isFinite(Number(text)) ? Number(text) : text;
}

function staffingOf({ implementer, critic, implementers, submissions, tokens, minutes }: StartFlags): object {
  const budget = { submissions: numeric(submissions), tokens: numeric(tokens), minutes: numeric(minutes) };
  return { implementer, critic, implementers: numeric(implementers), budget };
}

/** With `--watch`, exits 0 only if a finding was published. */
export async function show(id: string, { url, watch, json }: ReadFlags): Promise<void> {
  const entries: Ledger["items"] = [];
  for (; ; await sleep(POLL_MS)) {
    // The board is read first: if it is at rest, its entries are all there.
    const campaign = await callGateway<Campaign>(url, "GET", pathOf(id));
    const { items } = await callGateway<Ledger>(url, "GET", `${pathOf(id)}/entries?after=${entries.length}`);
    entries.push(...items);
    for (const line of json ? [] : items.flatMap(entryLines)) console.log(line);
    if (watch && campaign.status === "active") continue;
    console.log(json ? jsonForLog({ ...campaign, entries }) : boardLines(campaign.board).join("\n"));
    if (watch && !campaign.board.findings.some(({ state }) => state === "published")) process.exitCode = 1;
    return;
  }
}

async function start(path: string, body: object, flags: StartFlags): Promise<void> {
  const { id } = await callGateway<Campaign>(flags.url, "POST", path, { ...body, ...staffingOf(flags) });
  console.log(id);
  if (flags.watch) await show(id, flags);
}

export function fix(run: string, flags: StartFlags): Promise<void> {
  return start(`/runs/${encodeURIComponent(run)}/repair`, {}, flags);
}

export function research(repo: string, question: string, flags: ResearchFlags): Promise<void> {
  const { command, minimize, maximize, files, baseline } = flags;
  if (!minimize === !maximize) throw new InputError("Name the metric with one of --minimize and --maximize.");
  const aim = { metric: minimize ?? maximize, goal: minimize ? "min" : "max" };
  const criterion = { command, ...aim, files, repeats: numeric(flags.repeats), min_gain: numeric(flags.minGain) };
  return start("/campaigns", { repo, question, baseline, criterion }, flags);
}

export async function list({ url }: ReadFlags): Promise<void> {
  for (let page = 1, seen = 0; ; page++) {
    const { items, total } = await callGateway<Page<CampaignSummary>>(url, "GET", `/campaigns?page=${page}`);
    for (const { id, status, repo, question } of items) console.log([id, status, repo, question].map(plain).join("\t"));
    seen += items.length;
    if (seen >= total || items.length === 0) return;
  }
}

export async function steer(
  id: string,
  action: SteeringRequest["action"],
  text: string | undefined,
  { url, entry }: ReadFlags & { entry?: string },
): Promise<void> {
  const { board } = await callGateway<Campaign>(url, "POST", `${pathOf(id)}/steering`, {
    action,
    text,
    entry: numeric(entry),
  });
  console.log(standingLine(board));
}
