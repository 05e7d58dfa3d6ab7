import { mkdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { openJournal } from "./journal.mjs";
import { SUBJECTS } from "./subjects.mjs";

/** Reads NAME CHECKOUT RESULTS_DIR from the command line, with what plant.mjs has stored so far. */
export function openStudy() {
  const [name, checkout, results, ...flags] = process.argv.slice(2);
  if (!SUBJECTS[name] || !results) throw new Error(`Give ${Object.keys(SUBJECTS).join("|")} CHECKOUT RESULTS_DIR.`);
  mkdirSync(results, { recursive: true });
  const journal = openJournal(join(results, `${name}.faults.jsonl`));
  const faults = [...journal.rows.values()].filter(({ id }) => id !== "baseline");
  const baseline = journal.rows.get("baseline");
  return { name, subject: SUBJECTS[name], checkout: resolve(checkout), results, flags, journal, faults, baseline };
}
