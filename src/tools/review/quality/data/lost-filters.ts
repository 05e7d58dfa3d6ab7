import type { Tree } from "../../../../git/tree.ts";
import { readMapper } from "../../../../languages/java/mappers.ts";
import { isSource } from "../../../../languages/names.ts";
import { isSpecimenPath, isTestPath } from "../../../../languages/roles.ts";
import { lineCounter } from "../../../../languages/syntax/line-numbers.ts";
import { wholeTreeOf } from "../../../../languages/syntax/whole-tree.ts";
import type { ScanFinding } from "../../scanner.ts";
import { MAX_FILE_BYTES, type QualityCheck, qualityFinding, removesLine } from "../check.ts";
import { codeWrites } from "./code-writes.ts";
import { HOLE, sqlWrites, type Write } from "./writes.ts";

const MAY_FILTER = /where|filter|exclude\(|delete|update|destroy|\.(id|in|eq|match)\(/i;
const MAY_WRITE = /delete|update|destroy|\.del\(/i;

function writesInText(path: string, text: string): Write[] {
  const lineOf = lineCounter(text);
  if (/\.sql$/i.test(path))
    return sqlWrites(text).map((write) => ({ ...write, within: "", line: lineOf(write.offset) }));
  return (readMapper(text)?.statements ?? []).flatMap(({ id, body, offset }) => {
    const sql = body
      .replace(/<include\b|\$\{/g, HOLE)
      .replace(/<set>|<trim prefix="set"/i, " SET ")
      .replace(/<!\[CDATA\[|&\w{1,6};/g, " ");
    return sqlWrites(sql).map((write) => ({ ...write, within: id, line: lineOf(offset + write.offset) }));
  });
}

async function writesIn(tree: Tree, path: string): Promise<Write[]> {
  const text = (await tree.text(path)) ?? "";
  if (!MAY_WRITE.test(text)) return [];
  if (!isSource(path)) return writesInText(path, text);
  const root = await wholeTreeOf(path, text);
  return root ? codeWrites(root) : [];
}

const keyOf = ({ within, verb, target }: Write): string => `${within} ${verb} ${target}`;

function tally(writes: Write[], filter: Write["filter"]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const key of writes.filter((write) => write.filter === filter).map(keyOf))
    counts.set(key, (counts.get(key) ?? 0) + 1);
  return counts;
}

function findingOf(file: string, write: Write): ScanFinding {
  const { verb, target, line } = write;
  return qualityFinding("lost-filter", {
    category: "breakage",
    severity: "high",
    file,
    line_start: line,
    title: `This ${verb} lost its filter`,
    explanation: `At the base it chose its rows. Now nothing narrows it, so it ${verb}s every row of \`${target.replaceAll(HOLE, "…")}\`.`,
    fix_suggestion: "Put the filter back. If every row is meant, suppress the finding and say why.",
    identity: keyOf(write),
  });
}

/** A function has one write of a table more with no filter, and one fewer with one. */
export const checkFilters: QualityCheck = async ({ workspace: { base, head } }, files) => {
  const findings: ScanFinding[] = [];
  for (const file of files) {
    const { path, before, after } = file;
    if (
      !before ||
      !after ||
      Math.max(before.size, after.size) > MAX_FILE_BYTES ||
      isTestPath(path) ||
      isSpecimenPath(path)
    )
      continue;
    if (!(isSource(path) || /\.(sql|xml)$/i.test(path)) || !removesLine(file, MAY_FILTER)) continue;
    const now = await writesIn(head, path);
    const open = now.filter(({ filter }) => filter === "none");
    if (open.length === 0) continue;
    const then = await writesIn(base, before.path);
    const [wereOpen, wereFiltered, areFiltered] = [tally(then, "none"), tally(then, "some"), tally(now, "some")];
    for (const [key, count] of tally(open, "none")) {
      const lost = Math.min(
        count - (wereOpen.get(key) ?? 0),
        (wereFiltered.get(key) ?? 0) - (areFiltered.get(key) ?? 0),
      );
      const distance = ({ line }: Write): number =>
        Math.min(...file.hunks.map(({ new_start }) => Math.abs(line - new_start)));
      const nearest =
        lost > 0 ? open.filter((write) => keyOf(write) === key).sort((a, b) => distance(a) - distance(b)) : [];
      findings.push(...nearest.slice(0, lost).map((write) => findingOf(path, write)));
    }
  }
  return findings;
};
