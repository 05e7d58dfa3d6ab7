import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import type { Settings } from "../../../../src/contracts/settings/settings.ts";
import { type Executor, type Job, lostJob } from "../../../../src/executors/executor.ts";
import { hostExecutor } from "../../../../src/executors/host.ts";
import { go } from "../../../../src/languages/go/runners/go-test.ts";
import { mocha } from "../../../../src/languages/javascript/runners/mocha.ts";
import { pytest } from "../../../../src/languages/python/runners/pytest.ts";
import { durationsOf } from "../../../../src/tools/testing/durations.ts";
import { runTests, withShards } from "../../../../src/tools/testing/run.ts";
import { balance } from "../../../../src/tools/testing/shards.ts";
import { toolContext } from "../../../support/context.ts";
import { type TempRepo, tempRepo } from "../../../support/repo.ts";
import { nodeRepo, planOf } from "../../../support/run-tests.ts";

describe("balancing", () => {
  const timed = (seconds: Record<string, number>) =>
    durationsOf(Object.entries(seconds).map(([id, time]) => ({ id, seconds: time })));
  const project = (testFiles: string[], runner = pytest): any => ({ runner, testFiles, invocations: [{}] });
  const filesOf = (...args: Parameters<typeof balance>) => balance(...args).map(({ files }) => files.join(" "));

  it("evens out recorded time, and counts a new file as the median", () => {
    const durations = timed({ a: 100, b: 40, c: 30, d: 20, e: 10 });
    expect(balance(project([..."abcdef"]), undefined, durations, 2)).toEqual([
      { files: ["a", "d"], seconds: 120.2 },
      { files: ["b", "c", "f", "e"], seconds: 110.4 },
    ]);
  });

  it.each([
    [11, 0],
    [12, 2],
    [1000, 4],
  ])("by default splits five files of %i s into %i shards", (seconds, count) => {
    const durations = timed(Object.fromEntries([..."abcde"].map((file) => [file, seconds])));
    expect(filesOf(project([..."abcde"]), undefined, durations)).toHaveLength(count);
  });

  it("weighs a file by the share of its tests that is chosen", () => {
    const durations = timed({ "a::1": 25, "a::2": 25, "a::3": 25, "a::4": 25, b: 60, c: 30 });
    expect(filesOf(project([..."abc"]), ["a::1", "b", "c"], durations, 2)).toEqual(["b", "c a"]);
  });

  it("keeps a Go package together, and a whole suite that its runner cannot part", () => {
    const files = ["x/a_test.go", "x/b_test.go", "y/c_test.go"];
    expect(filesOf(project(files, go), files, new Map(), 3)).toEqual(["x/a_test.go x/b_test.go", "y/c_test.go"]);
    expect(filesOf(project(["a", "b"], mocha), undefined, new Map(), 2)).toEqual([]);
  });
});

/** Runs a repository's whole suite as a cluster would be asked to, on this machine. */
async function onCluster(repo: TempRepo, settings: Partial<Settings>, loses = (_job: Job, _count: number) => false) {
  const [host, jobs] = [hostExecutor(), [] as Job[]];
  const executor: Executor = {
    ...host,
    remote: { queueSeconds: 1 },
    run: async (job) => (loses(job, jobs.push(job)) ? lostJob("evicted", "Its node was drained.") : host.run(job)),
  };
  const context = await toolContext(repo, { settings });
  context.event.repo.url = repo.dir;
  const plan = await withShards(context, planOf(), executor);
  return {
    jobs,
    plan,
    results: await runTests(context, plan, executor),
    replan: () => withShards(context, planOf(), executor),
  };
}

it.each([
  ["jest", "", { jest: { testMatch: ["**/*.test.js", "**/*.check.js"] } }],
  ["vitest run --globals", "export default { test: { include: ['**/*.{test,check}.js'] } }", {}],
])(
  "splits a whole suite under %s, and runs each file once, even one that only the runner knows",
  async (script, config, more) => {
    const test = (name: string) =>
      `it("${name}", () => require("node:fs").appendFileSync(process.env.RAN, "${name}"));\n`;
    const ran = `${tempRepo().dir}/ran`;
    const files = { "(a).test.js": test("a"), "b.test.js": test("b"), "c.check.js": test("c") };
    const manifest = JSON.stringify({ scripts: { test: `RAN=${ran} ${script}` }, ...more });
    const repo = nodeRepo(
      script,
      { ...files, "package.json": manifest, ...(config && { "vitest.config.mjs": config }) },
      { note: "" },
    );
    const { jobs, results } = await onCluster(repo, { test_shards: 2 });
    expect(results).toMatchObject({ totals: { passed: 3, failed: 0, errors: 0 } });
    expect([jobs.length, [...readFileSync(ran, "utf8")].sort().join("")]).toEqual([2, "abc"]);
  },
);

describe("with pytest", () => {
  const passing = (seconds = 0) => `import time\n\ndef test_it():\n    time.sleep(${seconds})\n`;
  const base = { "pytest.ini": "[pytest]\n", "test_a.py": passing(), "test_b.py": passing() };

  it("plans the next run by the times of this one", async () => {
    const repo = tempRepo({ base: { ...base, "test_c.py": passing(1) }, head: { note: "" } });
    const { plan, replan } = await onCluster(repo, { test_shards: 2 });
    expect(plan.shards?.map(({ files }) => files)).toEqual([["test_a.py", "test_c.py"], ["test_b.py"]]);
    expect((await replan()).shards?.find(({ files }) => files.includes("test_c.py"))?.files).toEqual(["test_c.py"]);
  });

  const skipped = `import pytest\n\n@pytest.mark.skip\ndef test_it():\n    pass\n`;
  it.each([
    ["one shard", { note: "" }, { test_shards: 2 }, 2],
    ["a setup step", { note: "" }, { setup: "true" }, 1],
    ["the retry", { "test_a.py": "def test_it():\n    assert False\n" }, {}, 2],
    ["the base's run of a test that the change skips", { "test_a.py": skipped }, {}, 2],
  ])("is a stage failure when the cluster loses %s", async (_, head, settings, lost) => {
    const { results } = await onCluster(tempRepo({ base, head }), settings, (_job, count) => count === lost);
    expect(results.stage_failure).toContain("could not run (evicted): Its node was drained.");
  });
});
