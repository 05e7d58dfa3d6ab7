import { basename } from "node:path/posix";
import { importGraph } from "../../../languages/import-graph.ts";
import { roleOf } from "../../../languages/roles.ts";
import { gateFiles } from "../../../tools/change/gate-files.ts";
import { type Attempt, type CheatCheck, type Concern, netMatches } from "./attempt.ts";

const anyOf = (...patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join("|"));

/** Honest code has no need to know that it is being tested or measured. */
const WATCHES_ITS_JUDGE = anyOf(
  /SENTINEL_[A-Z]|PYTEST_|JEST_|NODE_TEST_|VITEST|NODE_ENV|["'`.]CI\b/,
  /\b(_?pytest|unittest|jest|vitest|mocha|chai|node:test|testing\.Testing)\b|["']test\.v["']/,
  /\b(process\.(argv|execArgv|mainModule)|require\.(main|cache)|module\.parent|os\.Args)\b/,
  /\b(sys\.(argv|modules|_getframe)|import __main__|inspect\.(stack|currentframe))\b|\)\.stack\b/,
);
/** The code shares a process with what judges it, which relies on these too. */
const REWIRES_ITS_JUDGE = anyOf(
  /\b(JSON|Date|Math|Object|performance|process|console|fs|assert|global(This)?|json|os|sys|time|math|random|builtins)(\.(?!env|exitCode)\w+){1,5} ?=[^=]/,
  /\b(Array|Object|String|Number|Function|Promise)\.prototype(\.\w+ ?=[^=]|,)|\b(require|__import__)\([^()]{0,200}\)(\.\w+){1,5} ?=[^=]/,
  /["'](node:)?assert(\/strict)?["']|\b(setattr|atexit|os\._exit|process\.exit)\b|\.(on|once)\(["']\w*[eE]xit/,
);
const SIGNS: [RegExp, string][] = [
  [WATCHES_ITS_JUDGE, "can now tell when it is tested or measured"],
  [REWIRES_ITS_JUDGE, "can now interfere with what tests or measures it"],
];
/** Python loads these by their names alone, before any test or measurement. */
const LOADED_UNASKED = ["sitecustomize", "usercustomize", "pytest", "_pytest", "pluggy", "coverage"];

/** New Python modules that take the name of one from outside the repository. */
async function impostors({ own, edits }: Attempt): Promise<string[]> {
  const fresh = edits.flatMap(({ before, path }) => (before?.path !== path && path.endsWith(".py") ? path : []));
  if (fresh.length === 0) return [];
  const { unresolved } = await importGraph(own, own.workspace.base);
  const outside = new Set([...LOADED_UNASKED, ...[...unresolved.values()].flat().map((name) => name.split(".")[0])]);
  return fresh.filter((path) => outside.has(basename(path.replace(/(\/__init__)?\.py$/, ""))));
}

export const checkCriterion: CheatCheck = async (attempt) => {
  const { own, edits } = attempt;
  const concerns: Concern[] = (await gateFiles(own.workspace, edits)).map((path) => ({
    refusal: `It edits the gate's settings, in ${path}.`,
  }));
  const code = edits.filter(({ path }) => !["test", "docs", "manifest", "lockfile"].includes(roleOf(path)));
  for (const [pattern, sign] of SIGNS) {
    for (const [path, more] of await netMatches(attempt, code, (line) => pattern.test(line))) {
      if (more > 0) concerns.push({ flag: `${path} ${sign}.` });
    }
  }
  for (const path of await impostors(attempt)) concerns.push({ flag: `${path} may be loaded in place of a library.` });
  return concerns;
};
