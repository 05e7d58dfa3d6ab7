// Node hears a signal only between tasks, and only on its main thread. So a command runs on a second thread, and the
// main one stays free to stop it, even in the middle of a parse or a match.
import { rmSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { parentPort, Worker, workerData } from "node:worker_threads";
import { reportFailure } from "./failure.ts";

const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
export const INTERRUPTED = "Interrupted.";
/** How long a command has to stop by itself. */
const GRACE_MS = 2000;
const STREAMS = ["stdout", "stderr"] as const;

type Message = { stream: (typeof STREAMS)[number]; chunk: string | Uint8Array } | { folder: string };

const tell = (message: Message): void => parentPort?.postMessage(message);

/** Runs the program at `entry` on a thread, with this process's arguments, output and exit status. */
export function supervise(entry: URL, { stdin }: { stdin: boolean }): void {
  const terminals = STREAMS.map((name) => ({ isTTY: process[name].isTTY, columns: process[name].columns }));
  const thread = new Worker(entry, { argv: process.argv.slice(2), workerData: { terminals }, stdin });
  const folders: string[] = [];
  let timer: NodeJS.Timeout | undefined;
  let forced = false;

  async function force(): Promise<void> {
    if (forced) return;
    forced = true;
    const ending = thread.terminate();
    const { killDescendants } = await import("../../executors/process.ts");
    killDescendants();
    const ended = await Promise.race([ending.then(() => true), delay(GRACE_MS, false)]);
    for (const folder of folders) rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
    if (process.stderr.isTTY) process.stderr.write("\n");
    reportFailure(INTERRUPTED);
    // `exit` would wait for a thread that is stuck in a system call.
    if (!ended) process.kill(process.pid, "SIGKILL");
    process.exit();
  }
  function stop(): void {
    if (timer) void force();
    thread.postMessage("stop");
    timer ??= setTimeout(force, GRACE_MS).unref();
  }

  for (const name of STOP_SIGNALS) process.on(name, stop);
  if (thread.stdin) process.stdin.pipe(thread.stdin);
  thread.on("message", (message: Message) => {
    if ("folder" in message) folders.push(message.folder);
    else process[message.stream].write(message.chunk);
  });
  thread.on("error", reportFailure);
  thread.on("exit", (code) => {
    if (forced) return;
    clearTimeout(timer);
    process.exitCode ??= code;
    for (const name of STOP_SIGNALS) process.off(name, stop);
    if (stdin) process.stdin.destroy();
  });
}

/** On the command's thread. Its own two streams would know nothing of a terminal, and could overtake each other. */
export function joinSupervisor(): void {
  for (const [index, stream] of STREAMS.entries()) {
    const write = (chunk: string | Uint8Array, ...rest: unknown[]): boolean => {
      tell({ stream, chunk });
      const done = rest.at(-1);
      if (typeof done === "function") process.nextTick(done);
      return true;
    };
    Object.assign(process[stream], workerData.terminals[index], { write });
  }
}

/** Calls `listener` when the user asks the command to stop. */
export function onStop(listener: () => void): void {
  if (parentPort) parentPort.once("message", listener).unref();
  else for (const name of STOP_SIGNALS) process.once(name, listener);
}
