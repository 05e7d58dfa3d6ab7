// What syncing costs the embedded database. Give a folder on the disk to be measured; build first.
//   node bench/embedded.mjs FOLDER [--runs 30]
// Two gateways take the same work in turn. In one, Node's fsyncSync does nothing, which is how PGlite comes.
import fs, { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { loadavg } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { createClient } from "../dist/api/index.js";
import { startGateway } from "../dist/gateway/start.js";
import { changesOf } from "./load/changes.mjs";
import { percentile, timed } from "./load/cluster.mjs";

const WARM_UP = 4;
const options = { runs: { type: "string", default: "30" } };
const { values, positionals } = parseArgs({ options, allowPositionals: true });
const dir = realpathSync(mkdtempSync(join(positionals[0], "sentinel-bench-")));

const { fsyncSync } = fs;
let [syncing, waits] = [true, []];
fs.fsyncSync = (fd) => {
  if (!syncing) return;
  const start = performance.now();
  fsyncSync(fd);
  waits.push(performance.now() - start);
};
syncBuiltinESMExports();

const env = { ...process.env, SENTINEL_TOKEN: "bench", RUNNER_MODE: "host", GW_LOG_LEVEL: "error", GW_LEARN: "0" };
const sides = [];
try {
  for (const name of ["synced", "unsynced"]) {
    const { url, close } = await startGateway({ dataDir: join(dir, name), allow: [`${dir}/*`], env });
    const events = changesOf({ dir }, name, WARM_UP + Number(values.runs));
    sides.push({ name, close, events, client: createClient({ url, token: "bench" }), samples: [] });
  }
  while (sides[0].events.length > 0) {
    for (const { name, events, client, samples } of sides) {
      [syncing, waits] = [name === "synced", []];
      const [id, accept] = await timed(() => client.submit(events.shift()));
      const [, rest] = await timed(() => client.wait(id));
      samples.push({ accept, run: accept + rest, syncs: waits.length, inSync: waits.reduce((a, b) => a + b, 0) });
    }
  }
  console.log(`Medians of ${values.runs}, at a load of ${loadavg()[0].toFixed(1)}`);
  console.log("| | Accepting an event, ms | A run, ms | Syncs a run | Waiting for them, ms |");
  for (const { name, samples } of sides) {
    const median = (key) => {
      const figures = samples.slice(WARM_UP).map((sample) => sample[key]);
      return percentile(figures, 0.5).toFixed(0);
    };
    console.log(`| ${name} | ${["accept", "run", "syncs", "inSync"].map(median).join(" | ")} |`);
  }
} finally {
  for (const { close } of sides) await close();
  rmSync(dir, { recursive: true, force: true });
}
