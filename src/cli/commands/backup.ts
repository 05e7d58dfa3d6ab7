import type { Command } from "commander";
import type { AccessFlags } from "../gateway/access.ts";

const COMMANDS = {
  backup: "write the gateway's whole database to a file",
  restore: "fill an empty database from a backup; the two may be embedded or PostgreSQL",
} as const;

export function register(program: Command): void {
  for (const name of ["backup", "restore"] as const) {
    program
      .command(`${name} <file>`)
      .description(COMMANDS[name])
      .option("--data-dir <dir>", "without DATABASE_URL, the folder of the embedded database")
      .action(async (file: string, flags: AccessFlags) => (await import("../gateway/backup.ts"))[name](file, flags));
  }
}
