import { readdir, stat, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { quote } from "../../contracts/common/shell-quote.ts";
import type { TestCase } from "../../contracts/testing/test-results.ts";
import { readPackageJson } from "../javascript/runners/package-json.ts";
import { isTestPath } from "../roles.ts";
import { RUNNERS } from "./index.ts";
import { junitCases } from "./junit.ts";
import { checked, ending, readWritten } from "./reports.ts";
import type { Runner } from "./runner.ts";

const REPORT = "junit.xml";
const SOURCE = /\.(py|[cm]?[jt]sx?|go|java|kt|scala|rb|php|cs|rs|c|cc|cpp|swift|exs|dart|lua|sh|bats)$/;
const CLOCK_TICK_MS = 20;
const TASK_FILE = /^(Makefile|justfile|tox\.ini|noxfile\.py)$/;
const STARTED = "started";
const NOT_SEARCHED = /^(\.git|node_modules|\.?venv|\.tox|__pycache__)$/;

async function* xmlWrittenSince(folder: string, since: bigint): AsyncGenerator<[string, string]> {
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    const path = join(folder, entry.name);
    if (entry.isDirectory() && !NOT_SEARCHED.test(entry.name)) yield* xmlWrittenSince(path, since);
    if (!entry.isFile() || !/\.xml$/i.test(entry.name)) continue;
    if ((await stat(path, { bigint: true })).ctimeNs >= since) yield [folder, entry.name];
  }
}

/** Any `test_command` that writes JUnit XML: to `{report}`, to `$SENTINEL_JUNIT_XML`, or anywhere in the checkout. */
export const custom: Runner = {
  name: "custom",
  takesIds: "never",
  recognise: () => undefined,
  evidence: () => undefined,
  testFiles: async ({ files }) =>
    files.filter((path) => SOURCE.test(path) && (isTestPath(path) || /Tests?\.\w+$/.test(path))),
  isConfig: (path) => TASK_FILE.test(basename(path)) || RUNNERS.some((runner) => runner.isConfig(path)),
  ownSettings(path, text) {
    if (basename(path) === "package.json") return readPackageJson(text).scripts;
    const { ownSettings } = RUNNERS.find((runner) => runner.isConfig(path)) ?? {};
    return ownSettings && !TASK_FILE.test(basename(path)) ? ownSettings(path, text) : text;
  },
  async launch({ project, scratch }) {
    const report = join(scratch, REPORT);
    // File times move in ticks. Waiting one out keeps a report that the change committed from looking new.
    await setTimeout(CLOCK_TICK_MS);
    await writeFile(join(scratch, STARTED), "");
    const command = (project.command ?? "").replaceAll("{report}", quote(report));
    // With this, a pytest somewhere behind the command writes the report unasked.
    const PYTEST_ADDOPTS = `--junitxml=${quote(report)} --continue-on-collection-errors --maxfail=0 ${project.env.PYTEST_ADDOPTS ?? ""}`;
    return { command: ["sh", "-c", command], env: { SENTINEL_JUNIT_XML: report, PYTEST_ADDOPTS } };
  },
  async read(request, outcome) {
    const since = (await stat(join(request.scratch, STARTED), { bigint: true })).ctimeNs;
    const reports: TestCase[][] = [];
    for (const top of [request.scratch, request.root]) {
      for await (const [folder, name] of xmlWrittenSince(top, since)) {
        const xml = await readWritten(folder, name);
        if (!xml?.includes("<testsuite")) continue;
        reports.push(await junitCases(request, name, xml));
      }
      if (reports.length > 0) return checked(reports.flat(), outcome);
    }
    return {
      cases: [],
      problem: `${ending(outcome)} and wrote no report; have test_command write JUnit XML to {report}`,
    };
  },
};
