import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import type { Socket } from "node:net";
import { quote } from "../contracts/common/shell-quote.ts";
import { type Starter, startAnew } from "./process.ts";

/** Waits for one line. When this process ends, so does its input, and it with that. */
let spare: ChildProcessWithoutNullStreams | undefined;

function keepAlive(shell: ChildProcessWithoutNullStreams, how: "ref" | "unref"): void {
  for (const handle of [shell, shell.stdin, shell.stdout, shell.stderr]) (handle as Socket)[how]();
}

function forkSpare(): void {
  if (spare) return;
  try {
    const shell = spawn("/bin/sh", [], { cwd: "/", env: {}, detached: true });
    const forget = (): void => {
      if (spare === shell) spare = undefined;
    };
    shell.on("error", forget).on("exit", forget).stdin.on("error", forget);
    keepAlive(shell, "unref");
    spare = shell;
  } catch {
    // The next command is started anew, and reports the fault if it lasts.
  }
}

/**
 * To fork a server takes as long as a short command runs, since its page tables are copied. So a command takes the
 * place of a shell that was forked while the last one ran.
 */
export const startInSpare: Starter = (command, { cwd, env }) => {
  const shell = spare;
  spare = undefined;
  setImmediate(forkSpare);
  if (!shell || Object.keys(env).length > 0) return startAnew(command, { cwd, env });
  keepAlive(shell, "ref");
  shell.stdin.end(`cd ${quote(cwd)} && unset PWD OLDPWD && exec ${command.map(quote).join(" ")} </dev/null\n`);
  return shell;
};
