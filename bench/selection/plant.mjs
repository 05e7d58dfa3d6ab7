// node bench/selection/plant.mjs NAME CHECKOUT RESULTS_DIR [COUNT]
// Plants each fault in turn, runs the whole suite, and stores the tests that failed.
import { mkdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { chooseFaults, withFault } from "./faults.mjs";
import { openJournal } from "./journal.mjs";
import { SUBJECTS } from "./subjects.mjs";
import { newFailures, runSuite } from "./suite.mjs";

const SEED = 20_240_229;
const [name, folder, results, count] = process.argv.slice(2);
const [subject, checkout] = [SUBJECTS[name], resolve(folder)];
mkdirSync(results, { recursive: true });
const journal = openJournal(join(results, `${name}.faults.jsonl`));

const baseline = await journal.once("baseline", () => ({ ...runSuite(checkout, subject), stdout: undefined }));
const cpuLimit = Math.ceil(baseline.cpu * 2 + 5);
for (const fault of (await chooseFaults(checkout, subject, SEED)).slice(0, count)) {
  const { failed } = await journal.once(fault.id, async () => {
    const run = await withFault(checkout, fault, () => runSuite(checkout, subject, [], { cpuLimit }));
    return { ...fault, failed: newFailures(run, baseline), wall: run.wall, cpu: run.cpu };
  });
  console.log(`${name} ${fault.id} ${fault.kind} ${fault.path}:${fault.line}: ${failed.length} failed`);
}
