import type { FileNote } from "../../../contracts/findings.ts";
import { isTestPath } from "../../change/roles.ts";
import { type FileChange, overlaps } from "../../git/diff.ts";
import { append } from "../../languages/folders.ts";
import { oncePer, type ToolContext, type Workspace } from "../../workspace.ts";
import type { ScanFinding, Scanner } from "../scanner.ts";
import { removedChecks } from "./access/removed-checks.ts";
import { affectedFiles } from "./affected.ts";
import { introducedHits } from "./compare.ts";
import type { Hit } from "./engine/state.ts";
import { findingOf, flowOf } from "./findings.ts";
import { scanTree, type TreeScan } from "./flows.ts";
import { modelFor } from "./models.ts";

interface ChangeScan {
  head: TreeScan;
  /** Changed files that the base has too, under whatever name. */
  moved: Set<string>;
  /** By the changed file that answers for each. */
  findings: Map<string, ScanFinding[]>;
}

/** One finding for each sink. It shows a new flow if there is one, and a traced one before one that is not. */
function bestOfEachSink(hits: Hit[], introduced: Set<Hit>): Hit[] {
  const sinks = new Map<string, Hit[]>();
  const asksOnly = ({ site }: Hit): boolean => /\.(exists|isfile)$/.test(site.name);
  const opened = new Set(
    hits.filter((hit) => hit.rule.weakness === "path-traversal" && !asksOnly(hit)).map(({ taint }) => taint?.origin),
  );
  for (const hit of hits) {
    // Asking whether a file exists before opening it is one fault, not two.
    if (asksOnly(hit) && opened.has(hit.taint?.origin)) continue;
    // A weak generator or hash is mended where it is called, however many places keep its result.
    const { file, line } = hit.rule.weakness.startsWith("weak-") ? (hit.taint?.origin ?? hit) : hit;
    append(sinks, [hit.rule.weakness, file, line].join("\0"), hit);
  }
  return [...sinks.values()].flatMap((flows) => {
    const traced = flows.some(({ taint }) => taint) ? flows.filter(({ taint }) => taint) : flows;
    return traced.find((hit) => introduced.has(hit)) ?? traced.slice(0, 1);
  });
}

const scanChange = oncePer(async (workspace: Workspace, context: ToolContext): Promise<ChangeScan> => {
  const sources = (await workspace.changes()).filter(({ path, kind }) => kind === "text" && modelFor(path));
  const changed = new Map(sources.filter(({ after }) => after).map((file) => [file.path, file]));
  const head = await scanTree(context, workspace.head, await affectedFiles(context, [...changed.values()]));

  const moves = sources.flatMap(({ before, path }): [string, string][] => (before ? [[before.path, path]] : []));
  const oldPaths = new Map(moves.map(([before, after]) => [after, before]));
  const hitFiles = head.hits.flatMap(({ entry, file }) => [entry.path, file]);
  const baseRoots = [...head.entries, ...hitFiles].map((path) => oldPaths.get(path) ?? path);
  const base =
    head.hits.length > 0 ? await scanTree(context, workspace.base, [...baseRoots, ...oldPaths.values()]) : undefined;
  const isOnNewLine = ({ file, line }: Hit): boolean => overlaps(changed.get(file)?.added ?? [], line);
  const introduced = introducedHits(base?.hits ?? [], head.hits, new Map(moves), isOnNewLine);

  const findings = new Map<string, ScanFinding[]>();
  for (const hit of bestOfEachSink(
    head.hits.filter(({ explained }) => !explained),
    introduced,
  )) {
    const involved = [hit.file, ...(flowOf(hit) ?? []).map(({ file }) => file), hit.entry.path];
    const suspects = introduced.has(hit)
      ? [
          ...involved,
          ...involved.flatMap(head.codebase.importsOf),
          ...[...head.entries].filter((path) => changed.has(path)),
        ]
      : [hit.file];
    const owner = suspects.find((path) => changed.has(path));
    if (owner) append(findings, owner, findingOf(hit, introduced.has(hit)));
  }
  for (const finding of await removedChecks(context, sources)) append(findings, finding.file, finding);
  return { head, findings, moved: new Set(oldPaths.keys()) };
});

function limitOf({ entries, codebase, cutShort }: TreeScan, path: string): string | undefined {
  if (!entries.has(path)) return isTestPath(path) ? "test code: checked for secrets only" : undefined;
  if (codebase.program(path)?.partial) return "some of it does not parse; the rest was checked";
  return cutShort.has(path) ? "input was not followed into every call: they are too deep or too many" : undefined;
}

/** The code rules. The change is analysed once as a whole, since a flow may cross shards; each shard takes its part. */
export const scanCode: Scanner = async (context, files: FileChange[]) => {
  const sources = files.filter(({ after, kind, path }) => after && kind === "text" && modelFor(path));
  const paths = sources.map(({ path }) => path);
  if (paths.length === 0) return { findings: [], unchecked: [], limited: [] };
  const { head, findings, moved } = await scanChange(context.workspace, context);
  const notes = (reasonFor: (path: string) => string | undefined): FileNote[] =>
    paths.flatMap((path) => {
      const reason = reasonFor(path);
      return reason ? [{ path, reason }] : [];
    });
  const failures = head.codebase.failures;
  return {
    // A file that leaves an exclusion arrives with no past, and answers for all that is in it.
    findings: sources.flatMap(({ path, before }) =>
      (findings.get(path) ?? []).map((finding) =>
        !before && moved.has(path) ? { ...finding, introduced: true } : finding,
      ),
    ),
    unchecked: notes((path) =>
      failures.has(path) ? `the code rules could not run: ${failures.get(path)}` : undefined,
    ),
    limited: notes((path) => limitOf(head, path)),
  };
};
