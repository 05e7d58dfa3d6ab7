import { join } from "node:path";
import { type Board, type CampaignRun, numbered } from "../../contracts/campaigns/board.ts";
import type { Link } from "../../contracts/campaigns/entries.ts";
import { InputError } from "../../contracts/common/errors.ts";
import { GitError } from "../../git/command.ts";
import type { Repository } from "../../git/repository.ts";
import { INTEGRATOR } from "./agenda.ts";
import { restoreCommit } from "./commits.ts";
import type { TaskContext } from "./ports.ts";
import { appendSubmission, prepareSubmission, type Submission } from "./submission.ts";

const runOf = ({ runs, findings }: Board, finding: number): CampaignRun | undefined =>
  numbered(runs, numbered(findings, finding)?.run);

/** Each commit stands on the baseline, so their patches are applied in turn. A conflict is an `InputError`. */
export async function mergedTree(repo: Repository, baseline: string, commits: string[]): Promise<string> {
  const env = { GIT_INDEX_FILE: join(repo.tempDir, "merged") };
  await repo.scratchGit(["read-tree", baseline], { env });
  for (const commit of commits) {
    const input = await repo.scratchGit(["diff-tree", "-r", "--patch", "--binary", "--full-index", baseline, commit]);
    await repo.scratchGit(["apply", "--cached", "--3way"], { env, input }).catch((error) => {
      throw error instanceof GitError ? new InputError(`The findings conflict. ${error.message}`) : error;
    });
  }
  return (await repo.scratchGit(["write-tree"], { env })).toString().trim();
}

const titleOf = (findings: number[]): string => `Combine findings ${findings.join(" and ")}`;

/** Writes the combination's hypothesis, with its run or with why it has none. */
export async function recordIntegration(
  { write }: Pick<TaskContext, "write">,
  findings: number[],
  outcome: Submission | InputError,
): Promise<void> {
  const summary = titleOf(findings);
  await write(async (ledger) => {
    const parts = findings.map((seq): Link => ({ relation: "combines", seq }));
    const seq = await ledger.append({ kind: "proposal", author: INTEGRATOR, summary, links: parts, body: {} });
    const about = { author: INTEGRATOR, links: [{ relation: "tests" as const, seq }] };
    if (!(outcome instanceof InputError)) return appendSubmission(ledger, { ...about, summary }, outcome);
    return ledger.append({ ...about, kind: "assessment", summary: outcome.message, body: { verdict: "unexecuted" } });
  });
}

/** Gains do not always add up, so the combination is a hypothesis like any other, and is measured. */
export async function integrate(context: TaskContext, findings: number[]): Promise<void> {
  const { repo, board } = context;
  const commits = await Promise.all(findings.map((seq) => restoreCommit(context, runOf(board, seq)?.commit ?? "")));
  const outcome = await mergedTree(repo, board.charter.baseline, commits)
    .then((tree) => prepareSubmission(context, tree, titleOf(findings)))
    .catch((error) => (error instanceof InputError ? error : Promise.reject(error)));
  await recordIntegration(context, findings, outcome);
}

/** A combination is a finding only if it beats each of its parts. */
export async function concludeIntegration(
  { board, write }: Pick<TaskContext, "board" | "write">,
  seq: number,
): Promise<void> {
  const { outcome, measurement, hypothesis, summary } = numbered(board.runs, seq) as CampaignRun;
  const parts = numbered(board.hypotheses, hypothesis)?.combines ?? [];
  const best = Math.max(...parts.map((finding) => runOf(board, finding)?.measurement?.gain ?? 0));
  const author = INTEGRATOR;
  await write(({ append }) => {
    if (outcome === "met" && (measurement?.gain ?? 0) > best) {
      const text = `${summary}: together they gain more than any does alone`;
      return append({ kind: "finding", author, summary: text, links: [{ relation: "cites", seq }], body: {} });
    }
    const [verdict, text] = measurement
      ? (["refuted", "Together they gain no more than the best does alone."] as const)
      : (["inconclusive", "The combination was not measured."] as const);
    return append({
      kind: "assessment",
      author,
      summary: text,
      links: [{ relation: "judges", seq }],
      body: { verdict },
    });
  });
}
