import { randomUUID } from "node:crypto";
import { existsSync, lstatSync, readFileSync, readlinkSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { type Executor, HandOver, type Job } from "../../../src/executors/executor.ts";
import { eventFor, eventually } from "../../support/gateway-client.ts";
import { loopback } from "../../support/loopback.ts";
import { tempDir, tempRepo } from "../../support/repo.ts";

export interface ClusterUnderTest {
  executor: Executor;
  /** The jobs that the cluster has not finished with. */
  unfinished(): Promise<string[]>;
  /** How many commands it has been given so far. */
  submissions(): Promise<number>;
}

export function shellJob(script: string, job: Partial<Job> = {}): Job {
  const cwd = job.cwd ?? tempDir();
  const signal = new AbortController().signal;
  return { command: ["sh", "-c", script], cwd, writable: [cwd], timeoutMs: 100_000, signal, ...job };
}

/** A service that holds back its answers until it is opened, so that a test decides when a job may end. */
export async function latch() {
  let isOpen = false;
  const { url, requests } = await loopback(() => ({ status: isOpen ? 200 : 503 }));
  const wait = `import time, urllib.request
while True:
    try:
        urllib.request.urlopen("${url}", timeout=5)
        break
    except OSError:
        time.sleep(0.2)
`;
  return {
    python: wait,
    shell: `python3 -c '${wait}'`,
    network: { services: [new URL(url).host] },
    reached: () => eventually(() => requests.length > 0),
    open() {
      isOpen = true;
    },
  };
}

const read = (...path: string[]) => readFileSync(join(...path), "utf8");

/** What every executor that sends its jobs to a cluster must do. */
export function behavesAsACluster(cluster: ClusterUnderTest) {
  const drained = () => eventually(async () => (await cluster.unfinished()).length === 0);

  it("runs a job on copies of its folders, and brings back only what it did to the writable ones", async () => {
    const cwd = tempDir({ kept: "as it was", edited: "old", "gone/file": "", "turned/file": "" });
    const [shown, spare, outside] = [tempDir({ "bin/file": "shown" }), tempDir(), tempDir({ file: "the server's" })];
    symlinkSync(outside, join(cwd, "link"));
    const untouched = statSync(join(cwd, "kept")).ctimeMs;
    const script = `echo new > edited; rm -r gone turned link; ln -s /usr/bin/env turned; mkdir link; echo own > link/file
      echo "$WORD" > "it's new"; echo x > ${spare}/file; cat ${shown}/bin/file ${outside}/file; id -u; echo "$PATH"; exit 3`;
    const env = { WORD: "$(HOME) 'quoted'\nünïcode" };
    const folders = { cwd, writable: [cwd, spare], expendable: [spare], readable: [shown] };
    const outcome = await cluster.executor.run(
      shellJob(script, { ...folders, env, path: { first: ["/a b"], last: [] } }),
    );

    expect(outcome).toMatchObject({ exitCode: 3, timedOut: false });
    expect(outcome.lost).toBeUndefined();
    expect(outcome.output).toMatch(/^shown.*No such file or directory\n1000\n\/a b:/);
    expect([read(cwd, "edited"), read(cwd, "it's new")]).toEqual(["new\n", `${env.WORD}\n`]);
    expect(readlinkSync(join(cwd, "turned"))).toBe("/usr/bin/env");
    expect([read(cwd, "link/file"), read(outside, "file")]).toEqual(["own\n", "the server's"]);
    expect([existsSync(join(cwd, "gone")), existsSync(join(spare, "file"))]).toEqual([false, false]);
    expect(lstatSync(join(cwd, "kept")).ctimeMs).toBe(untouched);
    await drained();
  });

  it("lets a job reach its registries and services, and nothing else", async () => {
    const [registry, service, other] = await Promise.all(
      ["package", "row", "secret"].map((body) => loopback(() => ({ body }))),
    );
    const named = `http://localhost:${new URL(service!.url).port}`;
    const script = `curl -s ${registry!.url}; curl -s --noproxy '*' ${named}; curl -s ${other!.url}; curl -s --noproxy '*' ${other!.url}`;
    const network = { registries: [registry!.url], services: [new URL(named).host] };
    const { output } = await cluster.executor.run(shellJob(script, { network }));
    expect(output).toBe(`packagerow\nThe sandbox refused connections to ${new URL(other!.url).host}.`);
    expect(other!.requests).toEqual([]);
  });

  it("ends a job at its time limit", async () => {
    const outcome = await cluster.executor.run(shellJob("sleep 1000", { timeoutMs: 300 }));
    expect(outcome).toMatchObject({ exitCode: null, timedOut: true });
  });

  it("cancels a job that is stopped", async () => {
    const [{ shell, network, reached }, stop] = [await latch(), new AbortController()];
    const running = cluster.executor.run(shellJob(shell, { network, key: randomUUID(), signal: stop.signal }));
    await reached();
    stop.abort(new Error("superseded"));
    await expect(running).rejects.toThrow("superseded");
    await drained();
  });

  it("hands a job over by its key, as if it had run in the new folders", async () => {
    const [{ shell, network, reached, open }, key, before] = [await latch(), randomUUID(), await cluster.submissions()];
    const [first, second, cwd] = [new AbortController(), new AbortController(), tempDir()];
    const ids: string[] = [];
    const job = { key, network, onSubmitted: async (id: string) => void ids.push(id) };
    const script = `${shell}; pwd | tee report; ln -s "$PWD/report" link`;

    const stopped = cluster.executor.run(shellJob(script, { ...job, signal: first.signal }));
    await reached();
    first.abort(new HandOver("stopping"));
    await expect(stopped).rejects.toThrow("stopping");
    const stalled = cluster.executor.run(shellJob(script, { ...job, signal: second.signal }));
    await eventually(() => ids.length === 2);
    const resumed = cluster.executor.run(shellJob(script, { ...job, cwd, resume: true }));
    await eventually(() => ids.length === 3);
    second.abort(new Error("lease lost"));
    await expect(stalled).rejects.toThrow("lease lost");
    open();

    expect(await resumed).toMatchObject({ exitCode: 0, output: `${cwd}\n` });
    expect([read(cwd, "report"), readlinkSync(join(cwd, "link"))]).toEqual([`${cwd}\n`, join(cwd, "report")]);
    expect(new Set(ids).size).toBe(1);
    const again = await cluster.executor.run(shellJob(script, { ...job, resume: true }));
    expect(again.lost?.reason).toBe("vanished");
    expect(await cluster.submissions()).toBe(before + 1);
  });
}

/**
 * A change that needs setup, runs as two shards and breaks one test, so that a retry and the base run too. Its tests
 * wait for `latch`.
 */
export async function shardedChange() {
  const gate = await latch();
  const waiting = (name: string) =>
    `${gate.python}\nfrom shop import total\n\ndef test_${name}():\n    assert total(2) == 4\n`;
  const shop = '""">>> total(1)\n2\n"""\nfrom generated import RATE\n\ndef total(n):\n    return n * RATE\n';
  const repo = tempRepo({
    base: {
      ".sentinel.yaml": "setup: git rev-parse HEAD && echo 'RATE = 2' > generated.py\nfull_suite_override: true\n",
      "pytest.ini": "[pytest]\naddopts = --doctest-modules\n",
      "shop.py": shop,
      "test_a.py": waiting("a"),
      "test_b.py": `${waiting("b")}\ndef test_large():\n    assert total(50) == 100\n`,
    },
    head: { "shop.py": shop.replace("n * RATE", "min(n * RATE, 10)") },
  });
  const defaults = { test_services: gate.network.services, test_shards: 2, image: "shop-tests:7" };
  return {
    latch: gate,
    event: eventFor(repo),
    configDir: tempDir({ "repo_config.yaml": JSON.stringify({ defaults }) }),
    jobs: { setup: 2, shards: 2 },
    expectJudged({ test_plan, test_results, decision, stage_failures }: any) {
      expect([stage_failures, test_results.stage_failure]).toEqual([[], undefined]);
      expect(test_plan.shards.map(({ files }: any) => files)).toEqual([["test_a.py"], ["test_b.py"]]);
      expect(
        test_results.cases.map(({ test_id, status, attribution }: any) => [test_id, attribution ?? status]),
      ).toEqual([
        ["test_a.py::test_a", "passed"],
        ["shop.py::shop", "passed"],
        ["test_b.py::test_b", "passed"],
        ["test_b.py::test_large", "change"],
      ]);
      expect(decision).toMatchObject({ decision: "hold", guards: [{ id: "tests_failed" }] });
    },
  };
}
