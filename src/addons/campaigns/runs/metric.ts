import { join } from "node:path";
import type { MetricCriterion } from "../../../contracts/campaigns/charter.ts";
import { messageOf } from "../../../contracts/common/errors.ts";
import { readTree, type Tree } from "../../../git/tree.ts";
import { custom } from "../../../languages/runners/custom.ts";
import { readWritten } from "../../../languages/runners/reports.ts";
import type { Project } from "../../../languages/runners/runner.ts";
import { openCheckout, scratchFolder } from "../../../tools/testing/checkout/open.ts";
import { lastLines, SetupError } from "../../../tools/testing/checkout/setup-job.ts";
import { type Harness, jobBasics } from "../../../tools/testing/harness.ts";
import type { TaskContext } from "../ports.ts";
import { harnessOf } from "../worktree.ts";
import { type Journal, type Report, reportLoss } from "./journal.ts";
import { compareSamples, isRealGain, median } from "./statistics.ts";

const METRICS_FILE = "metrics.json";
const SIDES = ["baseline", "candidate"] as const;

/** The criterion's command gets the packages that a `test_command` would. */
function projectOf({ settings }: Harness, command: string): Project {
  return {
    ...{ path: ".", runner: custom, command, testFiles: [], invocations: [], builds: [], hasNested: false, env: {} },
    setup: settings.setup === undefined ? undefined : { folder: ".", command: settings.setup },
    timeoutSeconds: settings.test_timeout_seconds,
  };
}

async function readMetric(folder: string, metric: string): Promise<number> {
  const text = await readWritten(folder, METRICS_FILE);
  if (text === undefined) throw new Error("The command wrote nothing to $SENTINEL_METRICS.");
  const value = JSON.parse(text)?.[metric];
  if (Number.isFinite(value)) return value;
  throw new Error(`$SENTINEL_METRICS has no number named "${metric}".`);
}

/** Each repeat has a checkout of its own, so that none can leave a cache or an edit for the next. */
async function measure(
  harness: Harness,
  journal: Journal,
  { command, metric }: MetricCriterion,
  tree: Tree,
  key: string,
): Promise<number | Report> {
  const failed = (how: string, printed: string): Report => ({
    outcome: "unexecuted",
    summary: `The job for ${key} ${how}.`,
    details: [printed],
  });
  const [checkout, project] = [await openCheckout(harness, tree), projectOf(harness, command)];
  const packages = await checkout
    .prepare(project)
    .catch((error) => (error instanceof SetupError ? error : Promise.reject(error)));
  if (packages instanceof SetupError) return failed("could not be set up", packages.message);

  // Outside the checkout, so that no committed file can stand in for it.
  const folder = await scratchFolder(harness, "metrics");
  const { lost, timedOut, exitCode, output } = await journal.run(key, {
    command: ["sh", "-ec", command],
    cwd: checkout.root,
    env: { ...packages.env, SENTINEL_METRICS: join(folder, METRICS_FILE) },
    path: { first: packages.bins, last: [] },
    writable: [checkout.root, folder, ...packages.writable],
    expendable: [checkout.root, ...packages.writable],
    readable: packages.readable,
    network: { services: harness.settings.test_services },
    ...jobBasics(harness, tree, project, key),
    timeoutMs: project.timeoutSeconds * 1000,
  });
  if (lost) return reportLoss(lost);
  if (exitCode !== 0) return failed(timedOut ? "timed out" : "failed", lastLines(output, checkout.root));
  return readMetric(folder, metric).catch(
    (error): Report => ({
      outcome: "incomplete",
      summary: `The job for ${key} gave no metric.`,
      details: [messageOf(error)],
    }),
  );
}

const figure = (value: number): number => Number(value.toPrecision(4));

/** Measures baseline and candidate in turn, each going first half the time, so that drift favours neither. */
export async function runMetric(
  context: TaskContext,
  journal: Journal,
  criterion: MetricCriterion,
  commit: string,
): Promise<Report> {
  const trees = {
    baseline: await readTree(context.repo, context.board.charter.baseline),
    candidate: await readTree(context.repo, commit),
  };
  const harness = { ...harnessOf(context), trusted: trees.baseline };
  const samples = { baseline: [] as number[], candidate: [] as number[] };
  for (let repeat = 1; repeat <= criterion.repeats; repeat++) {
    for (const side of repeat % 2 ? SIDES : SIDES.toReversed()) {
      const key = `${side} ${repeat}`;
      const sample = journal.sampleOf(key) ?? (await measure(harness, journal, criterion, trees[side], key));
      if (typeof sample !== "number") return sample;
      await journal.keepSample(key, sample);
      samples[side].push(sample);
    }
  }

  const measurement = compareSamples(criterion.goal, samples.baseline, samples.candidate);
  const { gain, p_value } = measurement;
  const met = isRealGain(measurement, criterion.min_gain);
  const shortfall = gain <= 0 ? "no gain" : isRealGain(measurement, 0) ? "less than min_gain" : "within the noise";
  const move = `${criterion.metric} went from ${figure(median(samples.baseline))} to ${figure(median(samples.candidate))}`;
  const summary = `${move}: ${met ? `a gain of ${figure(gain * 100)}%` : shortfall} (p = ${p_value.toPrecision(2)}).`;
  return { outcome: met ? "met" : "not_met", summary, measurement };
}
