import { accessSync, constants, existsSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { InputError } from "../../contracts/common/errors.ts";
import type { TerminalOptions } from "../../reporters/terminal.ts";
import { replaceFile } from "./replace-file.ts";

/** Called before the work starts, so that a long run's result is not lost to a mistyped path. */
export function assertWritable(path: string): void {
  const folder = dirname(resolve(path));
  if (!existsSync(folder)) throw new InputError(`Cannot write ${path}: the folder ${folder} does not exist.`);
  if (existsSync(path) && statSync(path).isDirectory()) throw new InputError(`Cannot write ${path}: it is a folder.`);
  accessSync(existsSync(path) ? path : folder, constants.W_OK);
}

/** Colour and width for standard output, or for the file at `path`. */
export function terminalFor(path?: string): TerminalOptions {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  const isTerminal = path === undefined && process.stdout.isTTY === true;
  const forced = path === undefined && Boolean(FORCE_COLOR) && FORCE_COLOR !== "0";
  return {
    color: !NO_COLOR && (forced || (isTerminal && TERM !== "dumb")),
    width: isTerminal ? process.stdout.columns : undefined,
  };
}

export function writeResult(text: string, path?: string): void {
  const ended = text === "" || text.endsWith("\n") ? text : `${text}\n`;
  // Where these are sockets, as under many CI runners, they cannot be opened by name.
  if (path === undefined || path === "/dev/stdout") process.stdout.write(ended);
  else if (path === "/dev/stderr") process.stderr.write(ended);
  else replaceFile(path, ended);
}
