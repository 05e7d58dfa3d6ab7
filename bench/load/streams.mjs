import { changesOf } from "./changes.mjs";
import { spread } from "./cluster.mjs";

const [STREAMS, RUNS] = [500, 20];

/** Every stream is open before a worker starts, and none reconnects. */
export async function streams(cluster) {
  const gateways = await Promise.all([0, 1].map((index) => cluster.start("api", `gateway-${index}`)));
  const ids = [];
  for (const event of changesOf(cluster, "shop", RUNS)) ids.push(await gateways[0].client.submit(event));
  const resident = async () =>
    (await Promise.all(gateways.map((each) => each.memory()))).reduce((sum, { rss }) => sum + rss, 0);
  const idle = await resident();
  const opening = Array.from({ length: STREAMS }, (_, index) => {
    const { url } = gateways[Math.floor(index / RUNS) % 2];
    return fetch(`${url}/api/v1/runs/${ids[index % RUNS]}/events`, {
      headers: { Authorization: `Bearer ${cluster.token}` },
    });
  });
  const responses = await Promise.all(opening);
  const grown = (await resident()) - idle;

  const delays = [];
  const reading = responses.map(async ({ body }) => {
    let text = "";
    for await (const chunk of body.pipeThrough(new TextDecoderStream())) {
      text += chunk;
      // The first event was stored before the stream opened.
      for (const [event, at] of chunk.matchAll(/^data: .*"at":"([^"]+)".*$/gm))
        if (!event.includes('"received"')) delays.push(Date.now() - Date.parse(at));
    }
    return [...text.matchAll(/^id: (\d+)$/gm)].map(([, seq]) => Number(seq));
  });
  await cluster.start("worker", "worker");
  const received = await Promise.all(reading);

  const stored = new Map(
    (await cluster.rows("select run_id, array_agg(seq order by seq) from run_events group by 1")).map(Object.values),
  );
  return {
    "Streams, events received": `${received.length}, ${received.flat().length}`,
    "Streams that the gateway refused": responses.filter(({ ok }) => !ok).length,
    "Streams that differ from the stored events": received.filter(
      (seen, index) => `${seen}` !== `${stored.get(ids[index % RUNS])}`,
    ).length,
    "From an event to its client": spread(delays),
    "Memory of an open stream": `${(grown / STREAMS / 1024).toFixed(0)} KB`,
  };
}
