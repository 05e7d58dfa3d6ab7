// Discovery among 10,000 tools, and what the gateway adds to a call: node bench/registry/speed.mjs [ROUNDS]
// With DATABASE_URL, on that server, which needs pgvector and an empty database; otherwise on the embedded one.
// 500 tools match each query, a stand-in answers for the embedding model, and requests go one at a time over HTTP.
// What the gateway adds is the difference of two medians: through it, and directly. A command's direct time is that of
// the same bwrap arguments with their files in place, so temporary folders count as the gateway's.
import { createHash, randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { runCommand } from "../../dist/addons/registry/calls/command.js";
import { discoverTools } from "../../dist/addons/registry/discovery/discover.js";
import { transaction } from "../../dist/db/connection/transaction.js";
import { insertTool, lockName, updateTool } from "../../dist/db/registry/tools.js";
import { insertVectors, unembeddedTools } from "../../dist/db/registry/vectors.js";
import { sandboxExecutor } from "../../dist/executors/sandbox.js";
import { findProgram } from "../../dist/executors/toolchain.js";
import { startGateway } from "../../dist/gateway/start.js";

const [NAMES, VERSIONS, TOPICS, DIMENSIONS] = [5000, 2, 20, 384];
const ROUNDS = Number(process.argv[2] ?? 200);
const { signal } = new AbortController();

// A stand-in for the model, which answers at once. Texts of one topic lie close, so 500 versions match each query.
const noise = (seed) => new Int8Array(createHash("shake256", { outputLength: DIMENSIONS }).update(seed).digest());
function vectorOf(text) {
  const [topic, own] = [noise(/topic\d+/.exec(text)?.[0] ?? ""), noise(text)];
  return Array.from(topic, (value, index) => 2 * value + own[index]);
}
const server = createServer(async (request, response) => {
  const body = await json(request);
  const embedded = (text, index) => ({ index, embedding: vectorOf(text) });
  response.end(JSON.stringify(request.url === "/embeddings" ? { data: body.input.map(embedded) } : body));
});
await once(server.listen(0, "127.0.0.1"), "listening");
const host = `http://127.0.0.1:${server.address().port}`;

const [folder, token] = [mkdtempSync(join(tmpdir(), "sentinel-bench-")), randomUUID()];
writeFileSync(join(folder, "registry.yaml"), `endpoints: [${host}]`);
const env = {
  ...{ DATABASE_URL: process.env.DATABASE_URL, SENTINEL_TOKEN: token, SENTINEL_CONFIG_DIR: folder },
  ...{ EMBEDDING_MODEL_NAME: "stand-in", EMBEDDING_MODEL_BASE_URL: host, EMBEDDING_MODEL_FLOOR: "0.5" },
  ...{ RUNNER_MODE: "host", GW_LOG_LEVEL: "silent" },
};
const { url, gateway, close } = await startGateway({ dataDir: join(folder, "data"), env });

const schema = { type: "object", required: ["lines"], properties: { lines: { items: { type: "string" } } } };
const common = { capability: "echo", input_schema: schema, output_schema: schema, cost_per_call_usd: 0 };
await transaction(gateway.db, async (tx) => {
  for (const manifest of [
    { name: "echo", endpoint: `${host}/echo` },
    { name: "sandboxed", command: ["cat"] },
  ]) {
    await lockName(tx, manifest.name, "bench");
    const id = await insertTool(tx, { ...common, ...manifest, version: "1.0.0", description: "Echoes." }, "bench");
    await updateTool(tx, id, { reliability: 1, standing: "eligible" });
  }
});
// Written in bulk: pushing and evaluating each would take many minutes. A third of them are gated.
await gateway.engine.pool.query(`
  insert into tool_names (name, owner) select 'tool-' || n, 'bench' from generate_series(0, ${NAMES - 1}) n;
  insert into tools (name, version, precedence, description, words, capability, author, kind, standing, reliability)
  select 'tool-' || n % ${NAMES}, '1.' || n / ${NAMES} || '.0', lpad((n / ${NAMES})::text, 28, '0'), text,
    strip(to_tsvector('english', text)), 'echo', 'bench', 'endpoint',
    case when n % 31 < 10 then 'gated' else 'eligible' end, (70 + n % 31) / 100.0
  from generate_series(0, ${NAMES * VERSIONS - 1}) n,
    format('Checks topic%s in the files of a change, and reports each fault, as tool %s does.', n % ${TOPICS}, n) text;
  insert into tool_manifests select id, (select max(manifest) from tool_manifests) from tools on conflict do nothing;
  analyze`);
await gateway.registry.meaning.embedNewTools(signal);
const waiting = await unembeddedTools(gateway.db, "stand-in", NAMES * VERSIONS);
const embedded = ({ id, description }) => ({ model: "stand-in", tool_id: id, embedding: vectorOf(description) });
while (waiting.length > 0) await insertVectors(gateway.db, waiting.splice(0, 1000).map(embedded));
await gateway.engine.pool.query("vacuum analyze");

async function ask(address, body) {
  const init = {
    method: body ? "POST" : "GET",
    headers: { Authorization: `Bearer ${token}` },
    body: JSON.stringify(body),
  };
  const response = await fetch(address, init);
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

const rows = {};
function percentiles(times) {
  const at = (share) => +times.toSorted((a, b) => a - b)[Math.ceil(share * times.length) - 1].toFixed(1);
  return { "p50 ms": at(0.5), "p95 ms": at(0.95) };
}
async function measure(name, action) {
  console.error(`Measuring ${name}.`);
  for (let round = 0; round < 10; round++) await action(round);
  const [times, cpu] = [[], process.cpuUsage()];
  for (let round = 0; round < ROUNDS; round++) {
    const start = performance.now();
    await action(round);
    times.push(performance.now() - start);
  }
  const { user, system } = process.cpuUsage(cpu);
  rows[name] = { ...percentiles(times), "CPU ms in Node": +((user + system) / 1000 / ROUNDS).toFixed(1) };
}

/**
 * The sandbox's own time: a stand-in for `bwrap` is handed a call's very arguments, with its files in place, and times
 * the real one from a small shell. Temporary folders and the fork of a large process thus count as the gateway's.
 */
async function measureBubblewrap(name, input) {
  const [bin, { PATH }] = [mkdtempSync(join(folder, "bin-")), process.env];
  const script = `#!${findProgram("bash")}
for ((round = 0; round < ${10 + ROUNDS}; round++)); do
  start=$EPOCHREALTIME; ${findProgram("bwrap")} "$@" || exit; echo $start $EPOCHREALTIME
done >${bin}/times`;
  writeFileSync(join(bin, "bwrap"), script, { mode: 0o755 });
  process.env.PATH = `${bin}:${PATH}`;
  const sandbox = await sandboxExecutor().finally(() => Object.assign(process.env, { PATH }));
  const call = { input: JSON.stringify(input), timeoutMs: 600_000, signal };
  const reply = await runCommand({ ...gateway.registry, sandbox: async () => sandbox }, { command: ["cat"] }, call);
  if (reply.text !== call.input) throw new Error(`Not an echo: ${JSON.stringify(reply)}`);
  const spans = readFileSync(join(bin, "times"), "utf8").trim().split("\n").slice(10);
  rows[name] = percentiles(spans.map((span) => span.split(" ")).map(([start, end]) => 1000 * (end - start)));
}
function check({ method, items, excluded }, wanted) {
  if (method !== wanted || items.length !== 5 || excluded.gated === 0)
    throw new Error(`Not a full search by ${wanted}.`);
}

const input = { lines: Array.from({ length: 100 }, (_, n) => `line ${n} of a file that is sent for review`) };
await measure("discovery by meaning", async (round) =>
  check(await ask(`${url}/api/v1/tools/discover?q=topic${round % TOPICS}+${round}`), "embedding"),
);
await measure("discovery by words, without HTTP", async (round) => {
  const byWords = { ...gateway.registry, meaning: undefined };
  check(await discoverTools(byWords, { q: `topic${round % TOPICS}` }, signal), "full_text");
});
await measure("the endpoint, called directly", () => ask(`${host}/echo`, input));
await measure("the endpoint, through the gateway", () => ask(`${url}/api/v1/tools/call`, { name: "echo", input }));
await measureBubblewrap("`cat` in the sandbox, started directly", input);
await measure("`cat` in the sandbox, through the gateway", () =>
  ask(`${url}/api/v1/tools/call`, { name: "sandboxed", input }),
);
console.log(`${env.DATABASE_URL ? "PostgreSQL" : "Embedded"}, ${ROUNDS} rounds, load ${loadavg()[0].toFixed(1)}`);
console.table(rows);
const added = (name, directly) =>
  rows[`${name}, through the gateway`]["p50 ms"] - rows[`${name}, ${directly}`]["p50 ms"];
console.log(`The gateway adds ${added("the endpoint", "called directly").toFixed(1)} ms to an endpoint's call,`);
console.log(`and ${added("`cat` in the sandbox", "started directly").toFixed(1)} ms to a command's.`);

await close();
server.close().closeAllConnections();
rmSync(folder, { recursive: true });
