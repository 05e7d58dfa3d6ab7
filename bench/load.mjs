// The gateway under load, with real processes and a real PostgreSQL on loopback. Linux only; build first.
//   node bench/load.mjs [faults|overhead|lists|streams|memory]... [--runs 1000] [--stored 100000]
import { cpus, loadavg } from "node:os";
import { parseArgs } from "node:util";
import { openCluster } from "./load/cluster.mjs";
import { faults } from "./load/faults.mjs";
import { lists } from "./load/lists.mjs";
import { memory, overhead } from "./load/steady.mjs";
import { streams } from "./load/streams.mjs";

const STUDIES = { faults, overhead, lists, streams, memory };
const options = { runs: { type: "string", default: "1000" }, stored: { type: "string", default: "100000" } };
const { values, positionals } = parseArgs({ options, allowPositionals: true });

for (const name of positionals.length > 0 ? positionals : Object.keys(STUDIES)) {
  if (!STUDIES[name]) throw new Error(`Name any of: ${Object.keys(STUDIES).join(", ")}`);
  const [cluster, before] = [await openCluster(), loadavg()[0]];
  try {
    const figures = await STUDIES[name](cluster, { runs: Number(values.runs), stored: Number(values.stored) });
    console.log(
      `\n${name}: ${cpus().length} cores, load ${before.toFixed(1)} before, ${loadavg()[0].toFixed(1)} after`,
    );
    for (const [measure, value] of Object.entries(figures)) console.log(`| ${measure} | ${value} |`);
  } finally {
    await cluster.close();
  }
}
