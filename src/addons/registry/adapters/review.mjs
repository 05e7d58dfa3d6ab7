// What the shipped adapters share: a review's files come in on standard input, and its findings go out.
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, relative, resolve } from "node:path";

const MAX_MESSAGE = 500;
const MAX_FINDINGS = 1000;

/**
 * Whatever a file holds, the reply must not break the circuit. A file can give any number of findings, and one that
 * declares an odd encoding has more lines for Python than it was sent with.
 */
function withinContract(findings, unchecked, fileOf) {
  const cut = findings.slice(MAX_FINDINGS).map(({ file }) => ({ path: file, reason: `over ${MAX_FINDINGS} findings` }));
  const reasons = new Map([...unchecked, ...cut].map(({ path, reason }) => [fileOf(path).path, reason]));
  return {
    findings: findings.slice(0, MAX_FINDINGS).map((finding) => {
      const { path, lines } = fileOf(finding.file);
      const [line, end_line] = [finding.line, finding.end_line].map((number) => Math.min(Math.max(number, 1), lines));
      return { ...finding, file: path, line, end_line, message: finding.message.slice(0, MAX_MESSAGE) };
    }),
    unchecked: [...reasons].map(([path, reason]) => ({ path, reason: reason.slice(0, MAX_MESSAGE) })),
  };
}

/**
 * Writes the files out, and hands `analyse` a function that runs a program in their folder and parses its JSON. Each
 * file lies in a numbered folder of its own, so that none is taken for the analyser's settings.
 */
export function review(analyse, nameOf = (path) => basename(path).slice(-60)) {
  const files = JSON.parse(readFileSync(0, "utf8")).files.map((file) => ({
    ...file,
    lines: file.text.split("\n").length,
  }));
  const cwd = mkdtempSync(join(tmpdir(), "review-"));
  for (const [index, { path, text }] of files.entries()) {
    mkdirSync(join(cwd, `${index}`));
    writeFileSync(join(cwd, `${index}`, nameOf(path)), text);
  }

  const { findings, unchecked = [] } = analyse((program, ...args) => {
    const { error, status, stdout, stderr } = spawnSync(program, args, { cwd, encoding: "utf8", maxBuffer: 2 ** 28 });
    if (status === 0) return JSON.parse(stdout);
    const missing = `${program} is not installed where the sandbox can see it: see program_folders in registry.yaml`;
    console.error(error?.code === "ENOENT" ? missing : stderr);
    process.exit(1);
  });

  const fileOf = (written) => files[Number.parseInt(relative(cwd, resolve(cwd, written)), 10)];
  console.log(JSON.stringify(withinContract(findings, unchecked, fileOf)));
}
