// Finds the regular expressions in the YAML files that describe libraries.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { LineCounter, parseDocument, visit } from "yaml";
import { regexOf } from "../../dist/analysis/library/when.js";
import { PATTERN_KEYS } from "../../dist/tools/review/team/limits.js";

function writtenIn(path) {
  const text = readFileSync(path, "utf8");
  if (!/^library:/m.test(text)) return [];
  const [lines, lineCounter, found] = [text.split("\n"), new LineCounter(), []];
  visit(parseDocument(text, { lineCounter }), {
    Pair(_, { key, value }) {
      if (!PATTERN_KEYS.includes(key.value) || typeof value?.value !== "string") return;
      const { source, flags } = regexOf(value.value);
      const { line } = lineCounter.linePos(key.range[0]);
      found.push({ source, flags, path, line, exempt: /^\s*# Bounded: \S/.test(lines[line - 2] ?? "") });
    },
  });
  return found;
}

export function libraryPatternsIn(folders) {
  return folders
    .flatMap((folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, name)))
    .filter((path) => /\/models\/[^/]+\.yaml$/.test(path))
    .flatMap(writtenIn);
}
