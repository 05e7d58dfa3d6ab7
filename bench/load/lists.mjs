import { changesOf } from "./changes.mjs";
import { percentile, timed } from "./cluster.mjs";

const [BATCH, REQUESTS] = [1000, 200];
const BROAD = "Search that every run matches";

/** Copies of a real run with its whole document, over 100 repositories; every tenth is an escalate. */
const COPY_RUNS = `
  with copies as (
    insert into runs select (jsonb_populate_record(runs, jsonb_build_object(
      'run_id', gen_random_uuid(), 'seq', nextval('runs_seq_seq'), 'event_id', n, 'repo', 'shop-' || n % 100, 'pr_id', n,
      'change_key', md5(n::text), 'head_sha', md5(n::text), 'title', 'Change ' || md5(n::text),
      'decision', case when n / 100 % 10 = 0 then 'escalate' else 'promote' end))).*
    from runs, generate_series($2::int, $2 + ${BATCH - 1}) n where run_id = $1 returning run_id
  )
  insert into run_contracts select copies.run_id, name, payload from copies, run_contracts where run_contracts.run_id = $1`;

export async function lists(cluster, { stored }) {
  const { client } = await cluster.start("both", "gateway", { GW_RATE_LIMIT: "1000000" });
  const { run_id } = await client.wait(await client.submit(changesOf(cluster, "shop", 1)[0]));
  const figures = {};
  let count = 0;
  for (const size of [stored / 10, stored]) {
    for (; count < size; count += BATCH) await cluster.rows(COPY_RUNS, [run_id, count]);
    await cluster.rows("vacuum analyze");
    await cluster.rows("checkpoint");
    const ids = await cluster.rows(`select run_id, title from runs order by random() limit ${REQUESTS * 2}`);
    const requests = {
      List: () => client.runs(),
      "List of one repository": (index) => client.runs({ repo: `shop-${index % 100}` }),
      "List of escalates": () => client.runs({ decision: "escalate" }),
      "Run document": (index) => client.run(ids[index].run_id),
      "Run status": (index) => client.status(ids[index].run_id),
      "Search for a run's id": (index) => client.runs({ q: ids[index].run_id.slice(0, 8) }),
      "Search for part of a title": (index) => client.runs({ q: ids[index].title.slice(-12, -2) }),
      "Search that 1 run in 100 matches": (index) => client.runs({ q: `shop-${10 + (index % 90)}` }),
      [BROAD]: () => client.runs({ q: "change" }),
    };
    for (const [name, request] of Object.entries(requests)) {
      const [times, rounds] = [[], name === BROAD ? REQUESTS / 10 : REQUESTS];
      for (let index = 0; index < rounds * 2; index++) times.push((await timed(() => request(index)))[1]);
      // The first half warms the gateway up, or the smaller size would seem the slower.
      const figure = [0.5, 0.95].map((share) => percentile(times.slice(rounds), share).toFixed(1)).join(" / ");
      const row = `${name}: median / p95 in ms, at ${stored / 10} and ${stored} runs`;
      figures[row] = figures[row] ? `${figures[row]}; ${figure}` : figure;
    }
  }
  return { ...figures, "The list's total": (await client.runs()).total };
}
