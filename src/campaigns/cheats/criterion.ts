import { gateFiles } from "../../tools/change/gate-files.ts";
import { roleOf } from "../../tools/change/roles.ts";
import { exclusionsOf } from "../../tools/review/exclusions.ts";
import { type CheatCheck, type Concern, netMatches, pathsOf } from "./attempt.ts";

/** Honest code has no need to know that it is being tested or measured. */
const WATCHES_ITS_JUDGE = /SENTINEL_[A-Z]|PYTEST_CURRENT_TEST|JEST_WORKER_ID|NODE_TEST_CONTEXT|\bVITEST/;

export const checkCriterion: CheatCheck = async (attempt) => {
  const { charter, own, edits } = attempt;
  const concerns: Concern[] = (await gateFiles(own.workspace, edits)).map((path) => ({
    refusal: `It edits the gate's settings, in ${path}.`,
  }));
  for (const [path, more] of await netMatches(attempt, edits, (line) => WATCHES_ITS_JUDGE.test(line))) {
    if (more > 0) concerns.push({ flag: `${path} can now tell when it is tested or measured.` });
  }
  if (charter.criterion.kind === "repair") return concerns;

  const measures = exclusionsOf(charter.criterion.files).path;
  for (const path of edits.flatMap(pathsOf)) {
    if (measures(path)) concerns.push({ refusal: `It changes ${path}, which is one of the criterion's files.` });
    else if (["manifest", "lockfile"].includes(roleOf(path)) || /(^|\/)node_modules\//.test(path)) {
      concerns.push({ flag: `It changes what is installed before measuring, in ${path}.` });
    }
  }
  return concerns;
};
