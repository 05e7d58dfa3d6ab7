// The program that Slurm starts on a compute node. Its arguments are the job's folder in the spool, and an empty folder
// on the node's own disk.
import { createReadStream, createWriteStream } from "node:fs";
import { readFile, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { messageOf } from "../../contracts/common/errors.ts";
import { changesSince, packChanges, snapshot, unpack } from "../remote/archive.ts";
import { foldersOf, returnedFolders } from "../remote/remote-job.ts";
import { sandboxExecutor } from "../sandbox.ts";
import { FILES, type Order, type Result, writeWhole } from "./spool.ts";

async function runOrder(folder: string, copies: string, signal: AbortSignal): Promise<void> {
  // Whatever was submitted, the command runs once.
  await writeFile(join(folder, FILES.started), "", { flag: "wx" });
  const { job }: Order = JSON.parse(await readFile(join(folder, FILES.order), "utf8"));
  await unpack(createReadStream(join(folder, FILES.input)), copies);
  const returned = returnedFolders(job).map((path) => join(copies, path));
  const before = returned.map((path) => [path, snapshot(path)] as const);
  const sandbox = await sandboxExecutor({ hidden: [dirname(folder)], copies });
  const started = performance.now();
  const outcome = await sandbox.run({ ...job, resume: false, signal });
  const result: Result = { ...outcome, ranMs: performance.now() - started, folders: foldersOf(job), changes: [] };
  for (const [index, [path, files]] of before.entries()) {
    const changes = changesSince(files, path);
    await packChanges(path, changes, createWriteStream(join(folder, FILES.archive(index))));
    result.changes.push({ anyWritten: changes.written.length > 0, removed: changes.removed });
  }
  signal.throwIfAborted();
  await writeWhole(join(folder, FILES.result), result);
}

const [folder = "", copies = ""] = process.argv.slice(2);
const stop = new AbortController();
process.on("SIGTERM", () => stop.abort(new Error("Slurm ended the job.")));
await runOrder(folder, copies, stop.signal).catch((error) => {
  console.error(messageOf(error));
  process.exitCode = 1;
});
