import { scanCode } from "../../../../../src/tools/review/code/index.ts";
import { toolContext } from "../../../../support/context.ts";
import { type Files, tempRepo } from "../../../../support/repo.ts";

export async function scan(files: { base?: Files; head?: Files }, audit = false) {
  const context = await toolContext(tempRepo(files), { audit });
  return scanCode(context, await context.workspace.changes());
}

/** What a change answers for, as `severity rule file:line`. */
export async function introduced(files: { base?: Files; head?: Files }, audit = false) {
  const { findings } = await scan(files, audit);
  return findings
    .filter((each) => each.introduced)
    .map(({ severity, rule, file, line_start }) => `${severity} ${rule.split("/")[1]} ${file}:${line_start}`);
}

export const FLASK = "import os, shlex\nfrom flask import Flask, abort, request\napp = Flask(__name__)\n";
