import { setTimeout as sleep } from "node:timers/promises";
import { changesOf } from "./changes.mjs";
import { megabytes, spread, timed } from "./cluster.mjs";

const [CLIENTS, KILL_MS] = [20, 20_000];

/** Each client posts to one gateway, follows its run on the other, and then posts the next, so workers are never idle. */
export async function faults(cluster, { runs }) {
  const { start, rows, postgres } = cluster;
  const gateways = await Promise.all([0, 1].map((index) => start("api", `gateway-${index}`)));
  const workers = await Promise.all([0, 1, 2].map((index) => start("worker", `worker-${index}`)));
  const lists = Array.from({ length: CLIENTS }, (_, index) => changesOf(cluster, `shop-${index}`, runs / CLIENTS));
  const [accepts, heaps, done] = [[], [], new AbortController()];
  let [decided, kills, broken] = [0, 0, 0];

  async function killWorkers() {
    while (await sleep(KILL_MS, true, { signal: done.signal }).catch(() => false)) {
      // The last is spared, to show whether its memory grows.
      const index = kills++ % (workers.length - 1);
      await workers[index].kill("SIGKILL");
      // As a supervisor would, since one that starts while the database is down exits.
      do workers[index] = await start("worker", `worker-${index}`).catch(() => undefined);
      while (!workers[index]);
    }
  }
  async function sample(count) {
    heaps.push(
      await Promise.all([gateways[0], workers[2]].map(async (each) => megabytes((await each.memory()).heapUsed))),
    );
    console.error(`${count} decided; heaps ${heaps.at(-1)} MB; accepting ${spread(accepts)}`);
  }
  async function post(events, index) {
    for (const event of events) {
      const [runId, ms] = await timed(() => gateways[index % 2].client.submit(event));
      accepts.push(ms);
      let seen = 0;
      for await (const { seq } of gateways[1 - (index % 2)].client.events(runId)) if (seq !== ++seen) broken++;
      const count = ++decided;
      if (count % (runs / 10) === 0) await sample(count);
      if (count === runs / 2) await postgres.crash().then(postgres.start);
    }
  }
  const killing = killWorkers();
  const [, ms] = await timed(() => Promise.all(lists.map(post)).finally(() => done.abort()));
  await killing;

  const count = async (from) => Number((await rows(`select count(*) from ${from}`))[0].count);
  const twice = "audit_events where run_id is not null group by run_id, action having count(*) > 1";
  const { fault } = await gateways[0].client.request("GET", "/audit/verify");
  return {
    "Events, runs, decisions": `${accepts.length}, ${await count("runs")}, ${await count("runs where decision is not null")}`,
    "Promotions asked for, made": `${lists.flat().filter(({ change }) => !change.pr_id).length}, ${await count("deployments")}`,
    "Recorded twice": await count(`(select from ${twice}) doubled`),
    "Workers killed; runs resumed": `${kills}; ${await count("runs where starts > 1")}`,
    "Events out of order in a client's stream": broken,
    "Audit chain": fault ? fault.problem : "sound",
    "Accepting an event": spread(accepts),
    "The same, without the first 20, which find the gateways cold": spread(accepts.slice(CLIENTS)),
    "Heap after each tenth, MB: a gateway; the spared worker": [0, 1]
      .map((which) => heaps.map((pair) => pair[which]).join(" "))
      .join("; "),
    "Wall time": `${(ms / 1000).toFixed(0)} s`,
  };
}
