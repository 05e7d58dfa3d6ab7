import { pathMatcher } from "../../../config/globs.ts";
import type { ReviewInput, ReviewOutput } from "../../../contracts/registry/review.ts";
import type { FileNote, ToolReview } from "../../../contracts/review/findings.ts";
import type { ReviewTool } from "../../../contracts/settings/registry.ts";
import { storedName } from "../../../db/connection/filters.ts";
import type { StoredTool } from "../../../db/registry/tools.ts";
import type { Tree, TreeEntry } from "../../../git/tree.ts";
import { TimeLimitError, withinLimit } from "../../../graph/time-limit.ts";
import type { ToolContext } from "../../../tools/change/workspace.ts";
import { markIntroduced } from "../../../tools/review/introduced.ts";
import { reviewedFiles } from "../../../tools/review/reviewer.ts";
import type { ScanFinding, Scanner, ScanResult } from "../../../tools/review/scanner.ts";
import { maskReported, secretMasker } from "../../../tools/review/secrets/masker.ts";
import { callTool, ineligibility } from "../calls/call.ts";
import { Refusal } from "../refusal.ts";
import { labelOf, type Registry, requireTool, SYSTEM } from "../registry.ts";
import { MAX_REVIEW_FILES } from "./contract.ts";
import { asScanFinding } from "./findings.ts";

const BATCH_BYTES = 2 * 1024 * 1024;
/** The run's stages wait for the tools, so a slow one must not keep them long. */
const REVIEW_LIMIT_MS = 5 * 60_000;

interface Scanned {
  findings: ScanFinding[];
  unread: FileNote[];
}

function batchesOf(entries: TreeEntry[]): string[][] {
  const batches: { paths: string[]; bytes: number }[] = [];
  for (const { path, size } of entries) {
    const last = batches.at(-1);
    if (!last || last.paths.length === MAX_REVIEW_FILES || last.bytes + size > BATCH_BYTES) {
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
    // Read again, since another run may have broken its circuit.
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
    const found = findings.map((each) => asScanFinding(tool.summary, each, lines.get(each.file) ?? [], worst));
    await maskReported(workspace, found, tree);
    scanned.findings.push(...found);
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

/**
 * The base is read where the head has findings, to tell which of them the change brought, and where lines are removed,
 * since the patch would show a secret on one.
 */
async function review(job: Job): Promise<Scanned & { files: number }> {
  const { name, capability } = job.tool.summary;
  const globs = job.registry.suites.get(capability)?.reviews;
  if (!globs) throw new Refusal("tool_failed", `${name} is for ${capability}, whose tools do not review changes.`);
  const { base, head } = job.context.workspace;
  const isCovered = pathMatcher(globs, { nocase: true });
  const covered = (await reviewedFiles(job.context)).filter(({ kind, path }) => kind === "text" && isCovered(path));
  const present = covered.flatMap((file) => file.after ?? []);
  const after = await scanTree(job, head, present);

  const flagged = new Set(after.findings.map(({ file }) => file));
  const compared = new Set(covered.filter(({ path }) => flagged.has(path)).map((file) => file.before?.path));
  const earlier = covered.flatMap(({ before, removed }) =>
    before && (compared.has(before.path) || removed.length > 0) ? before : [],
  );
  const old = (await scanTree(job, base, earlier)).findings.filter(({ file }) => compared.has(file));
  return { ...after, findings: markIntroduced(covered, old, after.findings), files: present.length };
}

async function reviewChange(registry: Registry, wish: ReviewTool, context: ToolContext): Promise<ScanResult> {
  const required = wish.required ?? false;
  let entry: ToolReview = { wanted: wish.tool ?? wish.capability ?? "", required, completed: false };
  try {
    const tool = await requireTool(registry, { name: wish.tool, capability: wish.capability });
    const refusal = ineligibility(tool.summary);
    if (refusal) throw new Refusal(refusal.code, `No version is eligible. ${refusal.message}`);
    entry = { ...entry, tool: labelOf(tool.summary) };
    const { findings, unread, files } = await withinLimit(REVIEW_LIMIT_MS, context.signal, (signal) =>
      review({ registry, wish, tool, context: { ...context, signal } }),
    );
    const notes = unread.map(({ path, reason }) => ({ path, reason: `not read by ${entry.tool}: ${reason}` }));
    const [unchecked, limited] = required ? [notes, []] : [[], notes];
    return { findings, unchecked, limited, tools: [{ ...entry, completed: true, files }] };
  } catch (error) {
    context.signal.throwIfAborted();
    if (!(error instanceof Refusal || error instanceof TimeLimitError)) throw error;
    const detail = error instanceof Refusal ? error.message : `${entry.tool} ${error.message}.`;
    return { findings: [], unchecked: [], limited: [], tools: [{ ...entry, detail }] };
  }
}

/**
 * One registry tool as a scanner for one run. It reads the change once, and each shard takes what concerns its files.
 * It throws only for a fault that is not the tool's, such as the database's.
 */
export function registryReviewer(registry: Registry, wish: ReviewTool): Scanner {
  let whole: Promise<ScanResult> | undefined;
  return async (context, files) => {
    whole ??= reviewChange(registry, wish, context);
    const { findings, unchecked, limited, tools } = await whole;
    const own = new Set(files.map(({ path }) => path));
    const isOwn = ({ path }: FileNote): boolean => own.has(path);
    return {
      findings: findings.filter(({ file }) => own.has(file)),
      unchecked: unchecked.filter(isOwn),
      limited: limited.filter(isOwn),
      tools,
    };
  };
}
