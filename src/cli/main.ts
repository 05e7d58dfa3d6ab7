#!/usr/bin/env node
import { Command, CommanderError } from "commander";
import { VERSION } from "../config/package.ts";
import { messageOf } from "../contracts/errors.ts";
import { COMMANDS } from "./commands/index.ts";

const COULD_NOT_RUN = 2;

const program = new Command("sentinel")
  .description("Reviews a change, runs the tests it can break, and says promote, hold or escalate.")
  .version(VERSION)
  .exitOverride();

for (const register of COMMANDS) register(program);

// A reader that has seen enough, such as `head`, is no failure, and must not change the exit status.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
});

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : COULD_NOT_RUN;
  else {
    console.error(process.env.SENTINEL_DEBUG ? error : `sentinel: ${messageOf(error)}`);
    process.exitCode = COULD_NOT_RUN;
  }
}
