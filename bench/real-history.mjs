// Usage: node bench/real-history.mjs CHECKOUT [COMMITS]
// Runs `check --no-tests` and `audit` on each of the last commits, and fails on a crash, a failed stage or a trace left.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { runLocal } from "../dist/local/run.js";
import { renderText } from "../dist/reporters/text.js";

const [dir, count = "50"] = process.argv.slice(2);
if (!dir) throw new Error("Name a checkout.");
const git = (...args) => execFileSync("git", ["--no-optional-locks", ...args], { cwd: dir, encoding: "utf8" }).trim();
const traces = () =>
  createHash("sha256")
    .update(readFileSync(resolve(dir, git("rev-parse", "--git-path", "index"))))
    .update([git("status", "--porcelain", "--ignored"), git("show-ref", "--head"), git("count-objects", "-v")].join())
    .digest("hex");

const before = traces();
const tally = { promote: 0, hold: 0, escalate: 0, "failed stages": 0 };
for (const head of git("rev-list", "--first-parent", `--max-count=${count}`, "HEAD").split("\n")) {
  for (const options of [{ base: `${head}^`, tests: false }, { audit: true }]) {
    const document = await runLocal({ dir, head, ...options });
    const [verdict] = renderText(document).split("\n");
    const { decision, guards } = document.decision;
    for (const { stage, message } of document.stage_failures) console.log(head, stage, message);
    tally["failed stages"] += document.stage_failures.length;
    if (options.audit) continue;
    tally[decision]++;
    if (decision !== "promote")
      console.log(
        head.slice(0, 8),
        verdict,
        guards.map(({ id, evidence_ref }) => `${id}: ${evidence_ref.slice(0, 80)}`).join("; "),
      );
  }
}
const untouched = traces() === before;
console.log({ ...tally, untouched });
process.exitCode = untouched && tally["failed stages"] === 0 ? 0 : 1;
