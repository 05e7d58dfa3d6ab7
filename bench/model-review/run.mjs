// Usage: MODEL_NAME=... MODEL_BASE_URL=... node bench/model-review/run.mjs [AT_ONCE] [MODULES]
// Gates each change with and without the model, and reports precision, recall and cost.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { runLocal } from "../../dist/local/run.js";
import { MODULES } from "./changes.mjs";

const NEAR_LINES = 1;
const model = process.env.MODEL_NAME;
if (!model) throw new Error("Set MODEL_NAME and MODEL_BASE_URL to the endpoint to evaluate.");

const scratch = mkdtempSync(join(tmpdir(), "sentinel-bench-"));
process.env.SENTINEL_CACHE_DIR = join(scratch, "cache");

function prepare({ path, code }, [find, replace], name) {
  if (!code.includes(find)) throw new Error(`${path} does not hold ${find}`);
  const dir = join(scratch, name);
  mkdirSync(dir);
  writeFileSync(join(dir, path), code);
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=bench", "-c", "user.email=bench@example.com", ...args], { cwd: dir });
  git("init", "--quiet", "--initial-branch=main");
  git("add", path);
  git("commit", "--quiet", "--message", "Base");
  writeFileSync(
    join(dir, path),
    code.replace(find, () => replace),
  );
  const start = code.slice(0, code.indexOf(find)).split("\n").length;
  return { dir, start, end: start + replace.split("\n").length - 1 };
}

const changes = MODULES.slice(0, Number(process.argv[3] ?? MODULES.length)).flatMap((module, index) => [
  { faulty: true, ...prepare(module, module.authorization ?? module.logic, `${index}a`) },
  { faulty: false, ...prepare(module, module.clean, `${index}b`) },
]);

async function evaluate(name) {
  process.env.MODEL_NAME = name;
  const sum = { caught: 0, right: 0, findings: 0, alarms: 0, unread: 0, ungrounded: 0, refuted: 0, tokens: 0 };
  const clock = performance.now();
  const queue = changes.values();
  async function gateNext() {
    for (const { dir, faulty, start, end } of queue) {
      const { review_report: report, usage } = await runLocal({ dir, tests: false });
      const findings = report.findings.filter(({ kind }) => kind === "security");
      const right = findings.filter(
        (found) => faulty && found.line_start <= end + NEAR_LINES && found.line_end >= start - NEAR_LINES,
      );
      sum.caught += right.length > 0;
      sum.right += right.length;
      sum.findings += findings.length;
      sum.alarms += !faulty && findings.length > 0;
      sum.unread += report.model?.unread.length ?? 0;
      sum.ungrounded += report.model?.ungrounded ?? 0;
      sum.refuted += report.model?.refuted.length ?? 0;
      sum.tokens += (usage.model?.input_tokens ?? 0) + (usage.model?.output_tokens ?? 0);
      process.stderr.write(".");
    }
  }
  await Promise.all(Array.from({ length: Number(process.argv[2] ?? 1) }, gateNext));
  return {
    recall: `${sum.caught}/${changes.length / 2}`,
    precision: sum.findings ? `${sum.right}/${sum.findings}` : "no findings",
    "clean flagged": `${sum.alarms}/${changes.length / 2}`,
    "not reviewed": sum.unread,
    ungrounded: sum.ungrounded,
    refuted: sum.refuted,
    "tokens a change": Math.round(sum.tokens / changes.length),
    "seconds a change": Number(((performance.now() - clock) / 1000 / changes.length).toFixed(1)),
  };
}

try {
  const results = { "tools alone": await evaluate(""), [model]: await evaluate(model) };
  process.stderr.write("\n");
  console.table(results);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
