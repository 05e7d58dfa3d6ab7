import { text } from "node:stream/consumers";
import { readText } from "../../../config/operator.ts";
import type { Page } from "../../../contracts/api/index.ts";
import { InputError } from "../../../contracts/common/errors.ts";
import type { CallReply } from "../../../contracts/registry/calls.ts";
import type { ToolSummary } from "../../../contracts/registry/tools.ts";
import { exclusionsText } from "../../../contracts/registry/wording.ts";
import { jsonForLog } from "../../../reporters/log-commands.ts";
import { plain } from "../../../reporters/terminal.ts";
import { callGateway } from "../access.ts";
import { discoverAt, parseLabel, queryString, type ToolFlags } from "./access.ts";

export interface ListFlags extends ToolFlags {
  capability?: string;
  format: "text" | "json";
}

export interface DiscoverFlags extends ListFlags {
  maxCost?: string;
  maxLatency?: string;
  limit?: string;
}

export interface CallFlags extends ToolFlags {
  input?: string;
}

const printJson = (value: unknown): void => console.log(jsonForLog(value));

function printRows(rows: string[][]): void {
  const widths = (rows[0] ?? []).map((_, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0)));
  for (const row of rows)
    console.log(plain(row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join("  ")).trimEnd());
}

export async function list(name: string | undefined, { url, capability, format }: ListFlags): Promise<void> {
  const all: ToolSummary[] = [];
  for (let page = 1, more = true; more; page++) {
    const query = queryString({ name, capability, page, per_page: 200 });
    const { items, total } = await callGateway<Page<ToolSummary>>(url, "GET", `/tools${query}`);
    more = all.push(...items) < total && items.length > 0;
  }
  if (format === "json") return printJson(all);
  if (all.length === 0) console.error("No tools.");
  printRows(
    all.map((tool) => [
      `${tool.name}@${tool.version}`,
      tool.standing,
      tool.reliability.toFixed(3),
      tool.capability,
      tool.author,
    ]),
  );
}

export async function discover(q: string, flags: DiscoverFlags): Promise<void> {
  const { url, capability, maxCost, maxLatency, limit } = flags;
  const found = await discoverAt(url, { q, capability, max_cost_usd: maxCost, max_latency_ms: maxLatency, limit });
  if (flags.format === "json") return printJson(found);
  printRows(
    found.items.map(({ name, version, score, reliability, description }) => [
      `${name}@${version}`,
      `score ${score.toFixed(3)}`,
      `reliability ${reliability.toFixed(3)}`,
      description.trim(),
    ]),
  );
  const notes = [found.items.length === 0 && "No eligible tool fits.", exclusionsText(found), found.note];
  console.error(plain(notes.filter(Boolean).join(" ")));
}

export async function call(label: string, { url, input: path }: CallFlags): Promise<void> {
  const source = path === undefined ? await text(process.stdin) : readText(path);
  let input: unknown;
  try {
    input = JSON.parse(source);
  } catch {
    throw new InputError(`${path ?? "The standard input"} is not JSON saved as UTF-8.`);
  }
  const reply = await callGateway<CallReply>(url, "POST", "/tools/call", { ...parseLabel(label), input });
  if (reply.repaired) console.error(`${reply.name}@${reply.version} broke its schema. This is a model's repair.`);
  printJson(reply.output);
}
