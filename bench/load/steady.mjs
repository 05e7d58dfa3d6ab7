import { changesOf } from "./changes.mjs";
import { megabytes, spread, timed } from "./cluster.mjs";

const [WARM_UP, MEASURED, CLIENTS, SAMPLES] = [10, 50, 4, 10];

/** The time during which at least one stage was at work. */
function timeInStages(stages) {
  let [total, covered] = [0, 0];
  for (const { started_at, duration_ms } of stages.toSorted((a, b) => a.started_at.localeCompare(b.started_at))) {
    const [start, end] = [Date.parse(started_at), Date.parse(started_at) + duration_ms];
    total += Math.max(0, end - Math.max(start, covered));
    covered = Math.max(covered, end);
  }
  return total;
}

/** One run at a time, from the client's POST to the last event that it reads. */
export async function overhead(cluster) {
  const processes = await Promise.all([cluster.start("api", "gateway"), cluster.start("worker", "worker")]);
  const [{ client }] = processes;
  const events = changesOf(cluster, "shop", WARM_UP + MEASURED);
  const gate = async (event) => client.wait(await client.submit(event));
  for (const event of events.splice(0, WARM_UP)) await gate(event);

  const usage = async () => {
    const [{ wal, commits }] = await cluster.rows(
      "select pg_current_wal_lsn() - '0/0' as wal, txid_current() as commits",
    );
    return [...[...processes, cluster.postgres].map((each) => each.cpu() * 1000), wal / 1024, commits];
  };
  const [before, whole, beyond] = [await usage(), [], []];
  for (const event of events) {
    const [{ run_id }, ms] = await timed(() => gate(event));
    whole.push(ms);
    beyond.push(ms - timeInStages((await client.run(run_id)).usage.stages));
  }
  const [gateway, worker, database, wal, commits] = (await usage()).map((value, index) =>
    Math.round((value - before[index]) / MEASURED),
  );
  return {
    "A whole run": spread(whole),
    "Of which outside any stage": spread(beyond),
    "CPU a run, stages included: gateway, worker with its git, PostgreSQL": `${gateway}, ${worker}, ${database} ms`,
    "Commits and write-ahead log a run": `${commits}, ${wal} KB`,
  };
}

/** One process takes, works and streams every run. */
export async function memory(cluster, { runs }) {
  const { client, memory: measure, cpu } = await cluster.start("both", "gateway");
  const lists = Array.from({ length: CLIENTS }, (_, index) => changesOf(cluster, `shop-${index}`, runs / CLIENTS));
  const [samples, before] = [[], cpu()];
  const [, ms] = await timed(async () => {
    while (samples.length < SAMPLES) {
      const gate = async (events) => {
        for (const event of events.splice(0, runs / CLIENTS / SAMPLES)) await client.wait(await client.submit(event));
      };
      await Promise.all(lists.map(gate));
      samples.push(await measure());
    }
  });
  const [{ bytes, stored }] = await cluster.rows(`
    select sum(pg_total_relation_size(relid)) as bytes, (select count(*) from runs) as stored
    from pg_stat_user_tables where schemaname = 'public'`);
  return {
    [`Heap after each tenth of ${stored} runs, MB`]: samples.map(({ heapUsed }) => megabytes(heapUsed)).join(" "),
    "Resident, MB": samples.map(({ rss }) => megabytes(rss)).join(" "),
    "Stored a run": `${(bytes / stored / 1024).toFixed(0)} KB`,
    "Wall and CPU time": `${(ms / 1000).toFixed(0)} s, ${(cpu() - before).toFixed(0)} s`,
  };
}
