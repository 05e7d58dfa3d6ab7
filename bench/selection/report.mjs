// node bench/selection/report.mjs NAME CHECKOUT RESULTS_DIR
// Prints what plant.mjs, score.mjs and peers.mjs have stored, over the faults that the whole suite caught.
import { join } from "node:path";
import { openJournal } from "./journal.mjs";
import { openStudy } from "./study.mjs";
import { timed } from "./suite.mjs";

const { name, checkout, results, faults, baseline } = openStudy();
const stored = (kind) => openJournal(join(results, `${name}.${kind}.jsonl`));
const fileOf = (id) => id.split("::")[0];
const sum = (values) => values.reduce((total, value) => total + value, 0);
const percent = (share) => `${(share * 100).toFixed(1)}%`;

function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[Math.floor((sorted.length - 1) / 2)] + sorted[Math.floor(sorted.length / 2)]) / 2;
}

/** How many tests each file or pytest id stands for. */
const { counts } = await stored("tests").once("all", () => {
  const listed = () => timed([".venv/bin/python", "-m", "pytest", "-q", "--collect-only"], { cwd: checkout }).stdout;
  return {
    counts:
      baseline.counts ??
      Object.fromEntries(
        listed()
          .match(/^\S+\.py::.*/gm)
          .map((id) => [id, 1]),
      ),
  };
});
const covered = (ids) => {
  const chosen = new Set(ids);
  return (id) => chosen.has(id) || chosen.has(fileOf(id));
};
const shareOf = (ids) =>
  sum(
    Object.keys(counts)
      .filter(covered(ids))
      .map((id) => counts[id]),
  ) / sum(Object.values(counts));

/** A file that no longer loads, or a run that hangs, fails whichever of its tests is chosen. */
function catches(ids, { failed }) {
  const files = new Set(ids.map(fileOf));
  return failed.some(covered(ids)) || failed.some((id) => files.has(id) || (id === "*" && ids.length > 0));
}

const caught = faults.filter(({ failed }) => failed.length > 0);
console.log(`${name}: ${faults.length} faults, ${caught.length} caught, ${sum(Object.values(counts))} tests`);
const table = [];
for (const selector of ["map", "static", "peer"]) {
  const { rows } = stored(selector);
  for (const kind of ["all", "function", "module", "data"]) {
    const group = caught.filter((fault) => rows.has(fault.id) && [fault.kind, "all"].includes(kind));
    if (group.length === 0) continue;
    const idsOf = (fault) => rows.get(fault.id).ids;
    const shares = group.map((fault) => shareOf(idsOf(fault)));
    const missed = group.filter((fault) => !catches(idsOf(fault), fault)).map(({ id }) => id);
    const incomplete = group.filter((fault) => fault.failed.some((id) => !catches(idsOf(fault), { failed: [id] })));
    const [middle, mean] = [median(shares), sum(shares) / shares.length].map(percent);
    const some = incomplete.map(({ id }) => id).join();
    table.push({
      selector,
      kind,
      faults: group.length,
      missed: missed.join(),
      "left a failing test out": some,
      median: middle,
      mean,
    });
  }
}
console.table(table);

const { rows: runs } = stored("run");
const ran = caught.filter(({ id }) => runs.has(id));
const passed = ran.filter(({ id }) => runs.get(id).failed.length === 0).map(({ id }) => id);
console.log(`Plans really run: ${ran.length}; passed despite the fault: ${passed.join() || "none"}`);
for (const clock of ran.length > 0 ? ["wall", "cpu"] : []) {
  const whole = sum(ran.map((fault) => fault[clock] ?? baseline[clock]));
  console.log(`${clock} time saved: ${percent(1 - sum(ran.map(({ id }) => runs.get(id)[clock])) / whole)}`);
}
