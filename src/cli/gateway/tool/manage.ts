import { setTimeout as sleep } from "node:timers/promises";
import { EventSourceParserStream } from "eventsource-parser/stream";
import { InputError } from "../../../contracts/common/errors.ts";
import type { CaseResult, EvalRun } from "../../../contracts/registry/evals.ts";
import { RELIABILITY_GATE } from "../../../contracts/registry/gate.ts";
import type { EvalsQueued, ToolSummary } from "../../../contracts/registry/tools.ts";
import { type Pen, penFor, plain } from "../../../reporters/terminal.ts";
import { terminalFor } from "../../terminal/output.ts";
import { callGateway, requestGateway } from "../access.ts";
import { parseLabel, type ToolFlags } from "./access.ts";
import { readManifest } from "./manifest.ts";

const RECONNECTS = 30;
const RECONNECT_MS = 1000;

/** Yields the run each time it changes. The evals go on if a gateway restarts, so the stream is opened again. */
async function* changesOf(url: string, id: string): AsyncGenerator<EvalRun> {
  for (let failures = 0; failures < RECONNECTS; failures++, await sleep(RECONNECT_MS)) {
    try {
      const { ok, body } = await requestGateway(url, "GET", `/tool-evals/${id}/events`);
      if (!ok || !body) continue;
      const text = body.pipeThrough(new TextDecoderStream());
      for await (const { data } of text.pipeThrough(new EventSourceParserStream())) {
        failures = 0;
        yield JSON.parse(data);
      }
    } catch {
      // Tried again.
    }
  }
}

function caseLine({ id, passed, weight, duration_ms, detail }: CaseResult, { paint }: Pen): string {
  const facts = [
    weight !== 1 && `weight ${weight}`,
    duration_ms !== undefined && `${(duration_ms / 1000).toFixed(2)} s`,
  ];
  const known = facts.filter(Boolean).join(", ");
  const parts = [passed ? paint("green", "✓") : paint("red", "✗"), plain(id), known && paint("dim", `(${known})`)];
  return `  ${[...parts, detail && plain(detail)].filter(Boolean).join(" ")}`;
}

async function printCases(url: string, id: string, pen: Pen): Promise<EvalRun> {
  let shown = 0;
  for await (const run of changesOf(url, id)) {
    // Another worker has started the run again.
    if (run.cases.length < shown) shown = 0;
    for (const result of run.cases.slice(shown)) console.log(caseLine(result, pen));
    shown = run.cases.length;
    if (run.finished_at) return run;
  }
  throw new InputError(`Lost the gateway at ${url}. The evals go on: see \`sentinel tool list\`.`);
}

async function followEvals(url: string, { tool: queued, eval_id }: EvalsQueued): Promise<void> {
  const [pen, { name, version }] = [penFor(terminalFor()), queued];
  const label = `${name}@${version}`;
  console.log(`${label} is ${queued.standing} at reliability ${queued.reliability}. Evals for ${queued.capability}:`);
  const { cases, reliability, error } = await printCases(url, eval_id, pen);
  if (error) throw new InputError(`The evals could not run: ${plain(error)}`);

  const { standing } = await callGateway<ToolSummary>(url, "GET", `/tools/${name}/${version}`);
  const passed = cases.filter((result) => result.passed).length;
  const why = standing === "gated" ? `: under ${RELIABILITY_GATE}, it is neither found nor called` : "";
  const verdict = pen.paint(standing === "eligible" ? "green" : "yellow", `${label} is ${standing.replace("_", "-")}`);
  console.log(`${passed} of ${cases.length} passed, for a reliability of ${reliability}. ${verdict}${why}.`);
  process.exitCode = standing === "eligible" ? 0 : 1;
}

export async function push(path: string, { url }: ToolFlags): Promise<void> {
  await followEvals(url, await callGateway(url, "POST", "/tools", readManifest(path)));
}

export async function change(verb: string, label: string, { url, reason }: ToolFlags): Promise<void> {
  const { name, version } = parseLabel(label);
  if (!name || !version) throw new InputError(`Name the version too, as in ${name || "bandit"}@1.0.0.`);
  const path = `/tools/${encodeURIComponent(name)}/${encodeURIComponent(version)}/${verb}`;
  const reply = await callGateway<EvalsQueued | ToolSummary>(url, "POST", path, { reason });
  if ("eval_id" in reply) await followEvals(url, reply);
  else console.log(`${label} is ${reply.standing}.`);
}
