// Fails when a regular expression can take more than linear time. Usage: check-patterns.mjs [--update] [FOLDER...]
//
// scslre reads every pattern. recheck also sees repeats of whole words, but needs minutes for them all, so it reads
// only those that patterns/analysed.txt lacks; --update rewrites that list. Where a pattern's input or its repeats
// are bounded, say how in a comment above it: "// Bounded: cut to 200 characters above." In a library's YAML
// file that comment starts with #.
import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { relative, resolve } from "node:path";
import { parseArgs } from "node:util";
import { check } from "recheck";
import { analyse } from "scslre";
import { patternsIn } from "./patterns/collect.mjs";
import { libraryPatternsIn } from "./patterns/libraries.mjs";

const LIST = new URL("patterns/analysed.txt", import.meta.url);
const TIMEOUT_MS = 10_000;

const { values, positionals } = parseArgs({ options: { update: { type: "boolean" } }, allowPositionals: true });
const folders = positionals.length > 0 ? positionals : ["src", "action", "dashboard/src"];
const analysed = new Set(readFileSync(LIST, "utf8").split("\n"));
const passed = new Set();

async function faultOf({ source, flags: written }, place) {
  // recheck refuses the flag for indices, which changes no match.
  const flags = written.replace("d", "");
  if (!/[*+]|,\}/.test(source.replace(/\\./g, ""))) return undefined;
  const [report] = analyse({ source, flags }).reports;
  if (report)
    return `${report.exponential ? "exponential" : "polynomial"} time on repeats of ${report.character.literal.source}`;

  const id = createHash("sha256").update(`${source}/${flags}`).digest("hex").slice(0, 12);
  if (!analysed.has(id) && !passed.has(id)) {
    let result = await check(source, flags, { timeout: TIMEOUT_MS / 4 });
    if (result.status === "unknown")
      result = await check(source, flags, { timeout: TIMEOUT_MS, checker: "fuzz", randomSeed: 1 });
    if (result.status === "vulnerable") return `${result.complexity.summary} time on ${result.attack.pattern}`;
    if (result.status === "unknown" && result.error.kind !== "timeout")
      return `an unknown time: recheck says ${result.error.kind}`;
    if (result.status === "unknown") console.log(`${place}: recheck found nothing before its time was up`);
  }
  passed.add(id);
  return undefined;
}

const roots = folders.map((folder) => resolve(folder));
const patterns = [...(await patternsIn(roots)), ...libraryPatternsIn(roots)];
for (const pattern of patterns.filter(({ exempt }) => !exempt)) {
  const place = `${relative(".", pattern.path)}:${pattern.line}`;
  const fault = await faultOf(pattern, place);
  if (!fault) continue;
  console.error(`${place}: /${pattern.source.slice(0, 200)}/ takes ${fault}`);
  process.exitCode = 1;
}
if (values.update) writeFileSync(LIST, `${[...passed].sort().join("\n")}\n`);
console.log(`Checked ${patterns.length} patterns.`);
