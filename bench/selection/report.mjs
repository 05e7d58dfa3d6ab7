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
const { rows: runs } = stored("run");
const peer = stored("peer").rows;
for (const selector of ["map", "static", "peer", "map, on the peer's faults"]) {
  const { rows } = stored(selector.split(",")[0]);
  const isScored = ({ id }) => rows.get(id)?.ids && (!selector.includes("peer") || peer.get(id)?.ids);
  const idsOf = (fault) => rows.get(fault.id).ids;
  const wasRun = (fault) => runs.get(fault.id)?.ids.join() === idsOf(fault).join();
  const finds = (fault) => (wasRun(fault) ? runs.get(fault.id).failed.length > 0 : catches(idsOf(fault), fault));
  for (const kind of ["all", "function", "module", "data"]) {
    const group = caught.filter((fault) => isScored(fault) && [fault.kind, "all"].includes(kind));
    if (group.length === 0) continue;
    const shares = group.map((fault) => shareOf(idsOf(fault)));
    const unfound = group.filter((fault) => !finds(fault));
    // Of a run that stopped early, not every failure is known.
    const isMissed = (fault) => wasRun(fault) || !fault.partial || idsOf(fault).length === 0;
    table.push({
      selector,
      kind,
      faults: group.length,
      run: group.filter(wasRun).length,
      missed: unfound.flatMap((fault) => (isMissed(fault) ? fault.id : [])).join(),
      unknown: unfound.flatMap((fault) => (isMissed(fault) ? [] : fault.id)).join(),
      median: percent(median(shares)),
      mean: percent(sum(shares) / shares.length),
    });
  }
}
console.table(table);
