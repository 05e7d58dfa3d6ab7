// node bench/selection/timing.mjs NAME CHECKOUT RESULTS_DIR
// Times `sentinel learn` beside a plain run of the same tests, then `sentinel select` and its plan for the first ten
// planted faults. Plans run with the fault taken out again, as they would for a good change to that line.
// A time under 20 s is the median of three runs, with the runner's caches full.
import { join } from "node:path";
import { chooseFaults, withFault } from "./faults.mjs";
import { planFor, runPlan } from "./plans.mjs";
import { openStudy } from "./study.mjs";
import { runSuite, timed } from "./suite.mjs";

const SHORT_SECONDS = 20;
const { checkout, subject } = openStudy();
const sentinel = (...args) =>
  timed(["node", join(import.meta.dirname, "../../dist/cli/main.js"), ...args], { cwd: checkout });
const show = (label, { wall, cpu }) => console.log(`${label}: ${wall.toFixed(2)} s, ${cpu.toFixed(2)} s of CPU`);

/** One run says little of a short suite, and its first fills the runner's caches. */
function typical(run) {
  const first = run();
  return first.wall > SHORT_SECONDS ? first : [run(), run(), run()].sort((a, b) => a.wall - b.wall)[1];
}

const whole = typical(() => runSuite(checkout, subject));
const plain = typical(() => timed(["sh", "-c", subject.plain], { cwd: checkout }));
const learned = typical(() => sentinel("learn"));
if (learned.status !== 0) throw new Error("sentinel learn failed.");
show("plain run", plain);
show("learn", learned);
console.log(`ratio: ${(learned.wall / plain.wall).toFixed(2)}, ${(learned.cpu / plain.cpu).toFixed(2)} by CPU`);

const [times, runs] = [[], []];
for (const fault of (await chooseFaults(checkout, subject)).slice(0, 10)) {
  const { ids, isWhole } = await withFault(checkout, fault, () => {
    if (times.length === 0) sentinel("select", "--base", "HEAD");
    times.push(sentinel("select", "--base", "HEAD"));
    return planFor(checkout);
  });
  runs.push(isWhole ? whole : runPlan(checkout, subject, ids, whole));
}
times.sort((a, b) => a.wall - b.wall);
show("select, median", times[5]);
show("select, slowest", times[9]);
show("whole suite", whole);
for (const clock of ["wall", "cpu"]) {
  const saved = (spent) =>
    `${(100 - (10 * spent.reduce((sum, run) => sum + run[clock], 0)) / whole[clock]).toFixed(0)}%`;
  console.log(`${clock} time saved: ${saved(runs)}, or ${saved([...runs, ...times])} with the time to select`);
}
