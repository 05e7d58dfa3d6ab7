#!/usr/bin/env node
import { setFlagsFromString } from "node:v8";
import { isMainThread } from "node:worker_threads";
import { reportFailure } from "./terminal/failure.ts";
import { joinSupervisor, supervise } from "./terminal/supervisor.ts";

/** The commands that analyse a repository, which can keep a thread too busy to hear a signal. */
const SUPERVISED = ["check", "audit", "select", "learn", "doctor", "backtest", "mcp"];
const command = process.argv[2] ?? "";

process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  // A reader that has seen enough, such as `head`, is no failure, and must not change the exit status.
  if (error.code === "EPIPE") return;
  reportFailure(`Cannot write to standard output: ${error.message}`);
  process.exit();
});

if (isMainThread && SUPERVISED.includes(command)) {
  // Inlining the interpreter's many small functions takes more CPU than it saves.
  setFlagsFromString("--no-turbo-inlining");
  supervise(new URL(import.meta.url), { stdin: command === "mcp" });
} else {
  if (!isMainThread) joinSupervisor();
  await (await import("./program.ts")).runProgram();
}
