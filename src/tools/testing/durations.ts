import { randomUUID } from "node:crypto";
import { mkdir, readFile, rename, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Payload } from "../../contracts/common/envelope.ts";
import { testFileOf } from "../../contracts/testing/test-id.ts";
import type { TestPlan } from "../../contracts/testing/test-plan.ts";
import type { TestCase } from "../../contracts/testing/test-results.ts";
import { cacheFolder } from "./cache-folder.ts";
import type { Harness } from "./harness.ts";

/** By test file, as it last ran whole. */
export type Durations = Map<string, { seconds: number; tests: number }>;

type Place = Pick<Harness, "environment" | "repoUrl">;

const KEPT_FILES = 50_000;

const fileOf = (place: Place): string => join(cacheFolder(place, "durations-v1"), "durations.json");

export function durationsOf(timed: { id: string; seconds: number }[]): Durations {
  const durations: Durations = new Map();
  for (const test of timed) {
    const { seconds = 0, tests = 0 } = durations.get(testFileOf(test.id)) ?? {};
    durations.set(testFileOf(test.id), { seconds: seconds + test.seconds, tests: tests + 1 });
  }
  return durations;
}

export async function readDurations(place: Place): Promise<Durations> {
  try {
    const stored: Durations = new Map(JSON.parse(await readFile(fileOf(place), "utf8")));
    const isSound = [...stored].every(
      ([file, { seconds, tests }]) => typeof file === "string" && [seconds, tests].every(Number.isFinite),
    );
    return isSound ? stored : new Map();
  } catch {
    return new Map();
  }
}

export async function recordDurations(place: Place, plan: Payload<TestPlan>, cases: TestCase[]): Promise<void> {
  const chosen = new Set(plan.selected.map(({ test_id }) => test_id));
  const whole = cases.filter(({ test_id }) => plan.run_all || chosen.has(testFileOf(test_id)));
  const measured = durationsOf(whole.map(({ test_id, duration_ms }) => ({ id: test_id, seconds: duration_ms / 1000 })));
  const older = [...(await readDurations(place))].filter(([file]) => !measured.has(file));
  const draft = `${fileOf(place)}.${randomUUID()}`;
  try {
    await mkdir(dirname(draft), { recursive: true });
    await writeFile(draft, JSON.stringify([...measured, ...older].slice(0, KEPT_FILES)));
    await rename(draft, fileOf(place));
  } catch {
    // Without a record, shards are merely less even.
  }
}
