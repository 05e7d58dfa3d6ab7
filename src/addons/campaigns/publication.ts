import { type Board, type CampaignFinding, type CampaignRun, numbered } from "../../contracts/campaigns/board.ts";
import { type BodyOf, type Entry, linked } from "../../contracts/campaigns/entries.ts";
import { counted } from "../../contracts/common/wording.ts";
import { readEntries } from "../../db/campaigns/campaigns.ts";
import { code, oneLine, prose } from "../../reporters/markdown-text.ts";
import { restoreCommit, rotationNotice } from "./commits.ts";
import type { TaskContext } from "./ports.ts";
import { SYSTEM } from "./rules.ts";
import { LONGEST_TITLE } from "./submission.ts";

const MOST_FLAGS = 20;

/** The pull request's text. All that an agent or a person wrote stays plain text in it. */
function evidenceOf(id: string, board: Board, finding: CampaignFinding, entries: Entry[]): string {
  const { charter } = board;
  const { criterion } = charter;
  const { commit, result, flags, measurement, gate } = numbered(board.runs, finding.run) as CampaignRun;
  const notice = rotationNotice(charter);
  const reviews = entries.filter((entry) => linked(entry, "reviews") === finding.seq);
  const facts = [
    `Question: ${prose(charter.question)}`,
    `Hypothesis, by ${finding.agent}: ${prose(numbered(board.hypotheses, finding.hypothesis)?.summary ?? "")}`,
    `Result: ${prose(numbered(entries, result ?? 0)?.summary ?? "")}`,
    gate && `${counted(gate.tests_passed, "test")} passed.`,
    criterion.kind === "research" ? `Measured by ${code(criterion.command)}` : `Repairs run ${criterion.run_id}`,
    measurement && `Baseline: ${measurement.baseline.join(", ")}`,
    measurement && `Candidate: ${measurement.candidate.join(", ")}`,
    `Tested commit: ${commit}, from the baseline ${charter.baseline}`,
    ...flags.slice(0, MOST_FLAGS).map((flag) => `Flagged: ${prose(flag)}`),
    ...reviews.map(({ author, summary }) => `${prose(author)}: ${prose(summary)}`),
    `Submissions spent: ${board.runs.length} of ${charter.budget.submissions}`,
  ];
  return [
    notice && `> [!WARNING]\n> ${prose(notice)}`,
    prose(finding.summary, 4000),
    "### Evidence",
    facts.flatMap((fact) => (fact ? `- ${fact}` : [])).join("\n"),
    `Finding ${finding.seq} of Sentinel campaign ${code(id)}. It goes through the gate like any other change.`,
  ]
    .filter(Boolean)
    .join("\n\n");
}

export async function writePublication(
  { write }: Pick<TaskContext, "write">,
  seq: number,
  summary: string,
  body: BodyOf<"publication">,
): Promise<void> {
  await write(({ append }) =>
    append({ kind: "publication", author: SYSTEM, summary, links: [{ relation: "publishes", seq }], body }),
  );
}

/** The branch holds the very commit that was tested. Nothing here merges it. */
export async function publishFinding(context: TaskContext, seq: number): Promise<void> {
  const { db, id, board, repo, signal } = context;
  const finding = numbered(board.findings, seq) as CampaignFinding;
  const commit = await restoreCommit(context, numbered(board.runs, finding.run)?.commit ?? "");
  const branch = `sentinel/campaign-${id.slice(0, 8)}-${seq}`;
  const body = evidenceOf(id, board, finding, await readEntries(db, id));
  const title = oneLine(finding.summary, LONGEST_TITLE);
  const url = await context.publish(board.charter, repo, { commit, branch, title, body }, signal);
  const summary = [`Pushed ${branch}${url ? ", and opened a pull request" : ""}.`, rotationNotice(board.charter) ?? []];
  await writePublication(context, seq, summary.flat().join(" "), { branch, url });
}
