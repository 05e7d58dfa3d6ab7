// node bench/selection/plant.mjs NAME CHECKOUT RESULTS_DIR [--plan-first]
// Plants each fault in turn, runs the whole suite, and stores the tests that failed. It can be stopped and resumed.
// --plan-first is for slow suites: Sentinel's plan runs first, then the whole suite, both only up to the first failure.
import { join } from "node:path";
import { chooseFaults, withFault } from "./faults.mjs";
import { openJournal } from "./journal.mjs";
import { planFor, runPlan } from "./plans.mjs";
import { openStudy } from "./study.mjs";
import { cpuLimitFor, newFailures, runSuite } from "./suite.mjs";

const { name, subject, checkout, results, flags, journal } = openStudy();
const runs = openJournal(join(results, `${name}.run.jsonl`));
const baseline = await journal.once("baseline", () => ({ ...runSuite(checkout, subject), stdout: undefined }));

async function outcomeOf(fault) {
  const bail = flags.includes("--plan-first");
  if (bail) {
    const { ids, isWhole } = await planFor(checkout);
    const { failed } = await runs.once(fault.id, () => runPlan(checkout, subject, ids, baseline, { bail }));
    if (failed.length > 0 || isWhole) return { ...fault, failed, partial: true };
  }
  const run = runSuite(checkout, subject, [], { bail, cpuLimit: cpuLimitFor(baseline) });
  return { ...fault, failed: newFailures(run, baseline), partial: bail, cpu: run.cpu };
}

for (const fault of await chooseFaults(checkout, subject)) {
  const { failed } = await journal.once(fault.id, () => withFault(checkout, fault, () => outcomeOf(fault)));
  console.log(`${name} ${fault.id} ${fault.kind} ${fault.path}:${fault.line}: ${failed.length} failed`);
}

// A test that fails for want of another, or by chance, would make a plan look better than it is.
const unitOf = (id) => (subject.runner === "pytest" ? id : id.split("::")[0]);
const witnesses = new Set([...runs.rows.values()].flatMap(({ failed }) => failed.slice(0, 1).map(unitOf)));
witnesses.delete("*");
const { failed } = runPlan(checkout, subject, [...witnesses], baseline);
console.log(`Of ${witnesses.size} that caught a fault, these fail without one: ${failed.join(", ") || "none"}`);
