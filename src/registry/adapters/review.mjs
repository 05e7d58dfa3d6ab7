// What the shipped adapters share: a review's files come in on standard input, and its findings go out.
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, relative, resolve } from "node:path";

const MAX_MESSAGE = 500;

/**
 * Writes the files out, and hands `analyse` a function that runs a program in their folder and parses its JSON. Each
 * file lies in a numbered folder of its own, under a name that no analyser takes for its settings.
 */
export function review(analyse, nameOf = (path) => `file-${basename(path).slice(-100)}`) {
  const { files } = JSON.parse(readFileSync(0, "utf8"));
  const cwd = mkdtempSync(join(tmpdir(), "review-"));
  for (const [index, { path, text }] of files.entries()) {
    mkdirSync(join(cwd, `${index}`));
    writeFileSync(join(cwd, `${index}`, nameOf(path)), text);
  }

  const { findings, unchecked = [] } = analyse((program, ...args) => {
    const { error, status, stdout, stderr } = spawnSync(program, args, { cwd, encoding: "utf8", maxBuffer: 2 ** 28 });
    if (status === 0) return JSON.parse(stdout);
    console.error(error?.code === "ENOENT" ? `${program} is not installed where the sandbox can see it` : stderr);
    process.exit(1);
  });

  const pathOf = (written) => files[Number.parseInt(relative(cwd, resolve(cwd, written)), 10)].path;
  const reasons = new Map(unchecked.map(({ path, reason }) => [pathOf(path), reason.slice(0, MAX_MESSAGE)]));
  const reply = {
    findings: findings.map((each) => ({
      ...each,
      file: pathOf(each.file),
      message: each.message.slice(0, MAX_MESSAGE),
    })),
    unchecked: [...reasons].map(([path, reason]) => ({ path, reason })),
  };
  console.log(JSON.stringify(reply));
}
