import type { Hit } from "../../../analysis/engine/state.ts";
import type { FileNote } from "../../../contracts/review/findings.ts";
import { type FileChange, overlaps } from "../../../git/diff.ts";
import { append } from "../../../git/folders.ts";
import { oncePer } from "../../../git/once-per.ts";
import { modelFor } from "../../../languages/models.ts";
import type { ToolContext, Workspace } from "../../change/workspace.ts";
import type { ScanFinding, Scanner } from "../scanner.ts";
import { removedChecks } from "./access/removed-checks.ts";
import { affectedFiles } from "./affected.ts";
import { introducedHits } from "./compare.ts";
import { findingOf, flowOf } from "./findings.ts";
import { scanTree } from "./flows.ts";
import { type Gap, gapsIn } from "./gaps.ts";
import { byConcern, inflowsBetween } from "./inflows.ts";

interface ChangeScan {
  gaps: Map<string, Gap>;
  /** Changed files that the base has too, under whatever name. */
  moved: Set<string>;
  /** By the changed file that answers for each. */
  findings: Map<string, ScanFinding[]>;
}

/** The flows of each sink, the one to show first. A flow that is not traced counts only where none is. */
function flowsBySink(hits: Hit[], introduced: Set<Hit>): Hit[][] {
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
  return [...sinks.values()].map((flows) => {
    const traced = flows.some(({ taint }) => taint) ? flows.filter(({ taint }) => taint) : flows;
    return traced.sort(byConcern(introduced));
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
  const sinksIn = (hits: Hit[]): Hit[][] =>
    flowsBySink(
      hits.filter(({ explained }) => !explained),
      introduced,
    );
  const sinks = sinksIn(head.hits);
  const inflowsOf = inflowsBetween(sinksIn(base?.hits ?? []).flat(), sinks.flat(), introduced, new Map(moves));
  for (const flows of sinks) {
    const inflows = inflowsOf(flows);
    const otherInput = flows.find((_, at) => inflows?.flows[at]?.isOtherInput);
    const hit = flows.find((each) => introduced.has(each)) ?? otherInput ?? (flows[0] as Hit);
    const involved = [hit.file, ...(flowOf(hit) ?? []).map(({ file }) => file), hit.entry.path];
    const suspects =
      introduced.has(hit) || otherInput
        ? [
            ...involved,
            ...involved.flatMap(head.codebase.importsOf),
            ...[...head.entries].filter((path) => changed.has(path)),
          ]
        : [hit.file];
    const owner = suspects.find((path) => changed.has(path));
    if (owner) append(findings, owner, { ...findingOf(hit, introduced.has(hit)), inflows });
  }
  for (const finding of await removedChecks(context, sources)) append(findings, finding.file, finding);
  return { gaps: await gapsIn(context, head, [...changed.values()]), findings, moved: new Set(oldPaths.keys()) };
});

/** The code rules. The change is analysed once as a whole, since a flow may cross shards; each shard takes its part. */
export const scanCode: Scanner = async (context, files: FileChange[]) => {
  const sources = files.filter(({ after, kind, path }) => after && kind === "text" && modelFor(path));
  const paths = sources.map(({ path }) => path);
  if (paths.length === 0) return { findings: [], unchecked: [], limited: [] };
  const { gaps, findings, moved } = await scanChange(context.workspace, context);
  const notes = (wanted: Gap["kind"]): FileNote[] =>
    paths.flatMap((path) => {
      const gap = gaps.get(path);
      return gap?.kind === wanted ? [{ path, reason: gap.reason }] : [];
    });
  return {
    // A file that leaves an exclusion arrives with no past, and answers for all that is in it.
    findings: sources.flatMap(({ path, before }) =>
      (findings.get(path) ?? []).map((finding) =>
        !before && moved.has(path) ? { ...finding, introduced: true } : finding,
      ),
    ),
    unchecked: notes("unchecked"),
    limited: notes("limited"),
  };
};
