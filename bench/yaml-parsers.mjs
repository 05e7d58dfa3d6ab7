// Usage: node bench/yaml-parsers.mjs LOCKFILE
// The CPU time of one read of a YAML lockfile by each parser, cold, as in a check.
import { readFileSync } from "node:fs";
import { FAILSAFE_SCHEMA, loadAll } from "js-yaml";
import { parse } from "yaml";

const [path] = process.argv.slice(2);
if (!path) throw new Error("Name a YAML lockfile.");
const text = readFileSync(path, "utf8");
const PARSERS = {
  "js-yaml": () => loadAll(text, null, { schema: FAILSAFE_SCHEMA }),
  // Its search for repeated keys takes quadratic time.
  yaml: () => parse(text, { schema: "failsafe", uniqueKeys: false }),
};
for (const [name, read] of Object.entries(PARSERS)) {
  const before = process.cpuUsage();
  read();
  const { user, system } = process.cpuUsage(before);
  console.log(`${name} reads ${Math.round(text.length / 1000)} KB in ${Math.round((user + system) / 1000)} ms.`);
}
