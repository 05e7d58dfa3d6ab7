// node bench/selection/timing.mjs NAME CHECKOUT RESULTS_DIR
// Times `sentinel learn` beside a plain run of the same tests, then `sentinel select` on ten of the planted faults.
import { join } from "node:path";
import { chooseFaults, withFault } from "./faults.mjs";
import { openStudy } from "./study.mjs";
import { timed } from "./suite.mjs";

const { checkout, subject } = openStudy();
const sentinel = (...args) =>
  timed(["node", join(import.meta.dirname, "../../dist/cli/main.js"), ...args], { cwd: checkout });
const show = (label, { wall, cpu }) => console.log(`${label}: ${wall.toFixed(2)} s, ${cpu.toFixed(2)} s of CPU`);

const plain = timed(["sh", "-c", subject.plain], { cwd: checkout });
const learned = sentinel("learn");
if (learned.status !== 0) throw new Error("sentinel learn failed.");
show("plain run", plain);
show("learn", learned);
console.log(`ratio: ${(learned.wall / plain.wall).toFixed(2)}, ${(learned.cpu / plain.cpu).toFixed(2)} by CPU`);

const times = [];
for (const fault of (await chooseFaults(checkout, subject)).slice(0, 10)) {
  await withFault(checkout, fault, () => {
    if (times.length === 0) sentinel("select", "--base", "HEAD");
    times.push(sentinel("select", "--base", "HEAD"));
  });
}
times.sort((a, b) => a.wall - b.wall);
show("select, median", times[5]);
show("select, slowest", times[9]);
