import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { log } from "../runner.ts";

/** The step's credentials, and the files through which a process sets its outputs, summary and later steps' PATH. */
const STEP_ONLY = /^(INPUT_|ACTIONS_|GITHUB_(OUTPUT|ENV|PATH|STATE|STEP_SUMMARY)$)/;

export interface Exit {
  code: number | null;
  lastLine: string;
}

/** Runs a program that may run the change's code, and logs what it prints. */
export async function runLogged(command: string[], cwd: string, variables: NodeJS.ProcessEnv = {}): Promise<Exit> {
  const [program = "", ...args] = command;
  const inherited = Object.entries(process.env).filter(([name]) => !STEP_ONLY.test(name));
  const env = { ...Object.fromEntries(inherited), ...variables };
  const child = spawn(program, args, { cwd, env, stdio: ["ignore", "pipe", "pipe"] });
  let lastLine = "";
  createInterface(child.stdout).on("line", log);
  createInterface(child.stderr).on("line", (line) => {
    log(line);
    lastLine = line.trim() || lastLine;
  });
  const [code] = await once(child, "close");
  return { code, lastLine };
}
