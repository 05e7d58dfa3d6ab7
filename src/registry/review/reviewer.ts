import picomatch from "picomatch";
import type { FileNote, ToolReview } from "../../contracts/findings.ts";
import type { ReviewInput, ReviewOutput } from "../../contracts/registry/review.ts";
import type { ReviewTool } from "../../contracts/registry-settings.ts";
import { storedName } from "../../db/filters.ts";
import type { StoredTool } from "../../db/registry/tools.ts";
import { TimeLimitError, withinLimit } from "../../graph/time-limit.ts";
import type { FileChange } from "../../tools/git/diff.ts";
import type { Tree, TreeEntry } from "../../tools/git/tree.ts";
import { markIntroduced } from "../../tools/review/introduced.ts";
import type { ScanFinding, Scanner, ScanResult } from "../../tools/review/scanner.ts";
import { secretMasker } from "../../tools/review/secrets/masker.ts";
import type { ToolContext } from "../../tools/workspace.ts";
import { callTool, ineligibility } from "../calls/call.ts";
import { Refusal } from "../refusal.ts";
import { labelOf, type Registry, requireTool, SYSTEM } from "../registry.ts";
import { asScanFinding } from "./findings.ts";

const [BATCH_FILES, BATCH_BYTES] = [200, 2 * 1024 * 1024];
/** Half of the stage's own, so that a slow tool cannot cost the built-in findings. */
const REVIEW_LIMIT_MS = 5 * 60_000;

interface Scanned {
  findings: ScanFinding[];
  unread: FileNote[];
}

function batchesOf(entries: TreeEntry[]): string[][] {
  const batches: { paths: string[]; bytes: number }[] = [];
  for (const { path, size } of entries) {
    const last = batches.at(-1);
    if (!last || last.paths.length === BATCH_FILES || last.bytes + size > BATCH_BYTES) {
      batches.push({ paths: [path], bytes: size });
    } else Object.assign(last, { paths: [...last.paths, path], bytes: last.bytes + size });
  }
  return batches.map(({ paths }) => paths);
}

async function scanTree(job: Job, tree: Tree, entries: TreeEntry[]): Promise<Scanned> {
  const { registry, wish, tool, context } = job;
  const { event, workspace, signal } = context;
  const origin = { caller: SYSTEM, subject: SYSTEM, repo: storedName(event.repo.name), run_id: event.run_id };
  const tooLarge = entries.filter(({ size }) => size > BATCH_BYTES);
  const scanned: Scanned = {
    findings: [],
    unread: tooLarge.map(({ path }) => ({ path, reason: "larger than 2 MiB" })),
  };

  for (const paths of batchesOf(entries.filter((entry) => !tooLarge.includes(entry)))) {
    const files: ReviewInput["files"] = [];
    for await (const [{ path }, text] of tree.texts(paths)) files.push({ path, text });
    // Read again, since another shard may have broken its circuit.
    const current = await requireTool(registry, { id: tool.id });
    const reply = await callTool(
      registry,
      current,
      { files },
      { ...origin, signal, mask: await secretMasker(workspace) },
    );
    if (reply.repaired) {
      throw new Refusal("tool_failed", `${labelOf(reply)} gave output that a model had to repair, which is no review.`);
    }
    const { findings, unchecked = [] } = reply.output as ReviewOutput;
    const lines = new Map(files.map(({ path, text }) => [path, text.split("\n")]));
    const worst = wish.max_severity ?? "high";
    scanned.findings.push(
      ...findings.map((found) => asScanFinding(tool.summary, found, lines.get(found.file) ?? [], worst)),
    );
    scanned.unread.push(...unchecked.map(({ path, reason }) => ({ path, reason })));
  }
  return scanned;
}

interface Job {
  registry: Registry;
  wish: ReviewTool;
  tool: StoredTool;
  context: ToolContext;
}

/** The base is read only where the head has findings, to tell which of them the change brought. */
async function review(job: Job, files: FileChange[]): Promise<Scanned> {
  const { name, capability } = job.tool.summary;
  const globs = job.registry.suites.get(capability)?.reviews;
  if (!globs) throw new Refusal("tool_failed", `${name} is for ${capability}, whose tools do not review changes.`);
  const { base, head } = job.context.workspace;
  const isCovered = picomatch(globs, { dot: true, nocase: true });
  const covered = files.filter(({ kind, path }) => kind === "text" && isCovered(path));
  const after = await scanTree(
    job,
    head,
    covered.flatMap((file) => file.after ?? []),
  );

  const flagged = new Set(after.findings.map(({ file }) => file));
  const earlier = covered.filter(({ path }) => flagged.has(path)).flatMap((file) => file.before ?? []);
  const before = await scanTree(job, base, earlier);
  return { ...after, findings: markIntroduced(covered, before.findings, after.findings) };
}

/** One registry tool as a scanner. It throws only for a fault that is not the tool's, such as the database's. */
export function registryReviewer(registry: Registry, wish: ReviewTool): Scanner {
  const required = wish.required ?? false;
  const wanted = { wanted: wish.tool ?? wish.capability ?? "", required };
  // Chosen once, so that every shard of a run has the same version.
  let chosen: Promise<StoredTool> | undefined;

  return async (context, files): Promise<ScanResult> => {
    let entry: ToolReview = { ...wanted, completed: false };
    try {
      chosen ??= requireTool(registry, { name: wish.tool, capability: wish.capability });
      const tool = await chosen;
      const refusal = ineligibility(tool.summary);
      if (refusal) throw new Refusal(refusal.code, `No version is eligible. ${refusal.message}`);
      entry = { ...entry, tool: labelOf(tool.summary) };
      const { findings, unread } = await withinLimit(REVIEW_LIMIT_MS, context.signal, (signal) =>
        review({ registry, wish, tool, context: { ...context, signal } }, files),
      );
      const notes = unread.map(({ path, reason }) => ({ path, reason: `not read by ${entry.tool}: ${reason}` }));
      const [unchecked, limited] = required ? [notes, []] : [[], notes];
      return { findings, unchecked, limited, tools: [{ ...entry, completed: true }] };
    } catch (error) {
      context.signal.throwIfAborted();
      if (!(error instanceof Refusal || error instanceof TimeLimitError)) throw error;
      const detail = error instanceof Refusal ? error.message : `${entry.tool} ${error.message}.`;
      return { findings: [], unchecked: [], limited: [], tools: [{ ...entry, detail }] };
    }
  };
}
