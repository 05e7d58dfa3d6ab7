// Loaded into every Node process of a learning run. It answers the probes that were written into the checkout, and
// notes files read and processes started. A row is [part, probe] or [part, kind, path]; the first names the parent.
// Runners give each test file a process or a thread, which is part 0, or under Jest a context, which is a later part.
const childProcess = require("node:child_process");
const fs = require("node:fs");
const { syncBuiltinESMExports } = require("node:module");
const { join, relative, resolve } = require("node:path");
const { fileURLToPath } = require("node:url");
const vm = require("node:vm");
const threads = require("node:worker_threads");

const SCRIPT = /\.[cm]?[jt]sx?$/;
const ACCESSES = { read: ["readFile", "open", "copyFile"], list: ["readdir", "opendir"] };
const SYNC_SPAWNS = ["spawnSync", "execSync", "execFileSync"];

// Tests fake these.
const [{ writeSync }, { stringify }, { captureStackTrace }] = [fs, JSON, Error];

function callers() {
  const [holder, { stackTraceLimit, prepareStackTrace }] = [{}, Error];
  Object.assign(Error, { stackTraceLimit: 30, prepareStackTrace: (_, sites) => sites });
  captureStackTrace(holder);
  const files = holder.stack.map((site) => site.getFileName() ?? "");
  Object.assign(Error, { stackTraceLimit, prepareStackTrace });
  return files.filter((file) => file !== __filename);
}

function record({ root, folder }) {
  const name = `${require("node:crypto").randomUUID()}.node`;
  const output = fs.openSync(join(folder, name), "a");
  // Workers are killed without warning, so nothing waits in a buffer.
  const write = (...row) => writeSync(output, `${stringify(row)}\n`);
  write(process.env.SENTINEL_LEARN_PARENT ?? "");
  process.env.SENTINEL_LEARN_PARENT = name;

  let current = 0;
  function install(global, part) {
    const seen = [];
    const value = (probe) => {
      if (!seen[probe]) write(part, probe);
      seen[probe] = true;
    };
    Object.defineProperty(global, "__sentinel", { value, configurable: true, writable: true });
  }
  // Jest copies the global's own properties into each context, over the context's own recorder.
  install(Object.getPrototypeOf(globalThis), 0);

  const { createContext } = vm;
  vm.createContext = (...args) => {
    const context = createContext(...args);
    if (callers().some((file) => file.includes("jest-environment"))) current++;
    install(context, current);
    return context;
  };

  const isOwn = (path) =>
    `${path}/`.includes(`${root}/`) && !path.slice(path.indexOf(root) + root.length).includes("/node_modules/");
  function noteAccess(kind, target) {
    const text = target?.protocol === "file:" ? fileURLToPath(target.href) : target;
    if (typeof text !== "string" || !isOwn(resolve(text))) return;
    // A loader's reading of a module is told by the module's own probes.
    if (SCRIPT.test(text) && !isOwn(callers()[0] ?? "")) return;
    write(current, kind, relative(root, resolve(text)));
  }

  function watch(owner, method, note) {
    const observe = (action) => (target, first, second) => {
      note(...(action === "apply" ? second : first));
      return Reflect[action](target, first, second);
    };
    if (owner[method])
      owner[method] = new Proxy(owner[method], { apply: observe("apply"), construct: observe("construct") });
  }
  for (const [kind, methods] of Object.entries(ACCESSES)) {
    for (const method of methods) {
      const note = (target) => noteAccess(kind, target);
      for (const [owner, variant] of [
        [fs, method],
        [fs, `${method}Sync`],
        [fs.promises, method],
      ])
        watch(owner, variant, note);
    }
  }
  // Transforms start esbuild, which runs none of the repository's code.
  const noteSpawn = (program) => String(program).includes("esbuild") || write(current, "unseen");
  for (const method of SYNC_SPAWNS) watch(childProcess, method, noteSpawn);
  watch(childProcess.ChildProcess.prototype, "spawn", (options) => noteSpawn(options?.file));
  watch(threads, "Worker", noteSpawn);
  syncBuiltinESMExports();
}

if (process.env.SENTINEL_LEARN) record(JSON.parse(process.env.SENTINEL_LEARN));
