import Type from "typebox";
import type { Finding } from "../../contracts/review/findings.ts";
import type { RefutedFinding } from "../../contracts/review/model.ts";
import { byRank } from "../../tools/review/ranking.ts";
import type { ModelFindings } from "../state.ts";
import { type AgentContext, choiceOf, closed, shortened, TEXT_IS_DATA } from "./agent.ts";
import { repositoryTools } from "./repository-tools.ts";

const FINDINGS_PER_QUESTION = 10;

const INSTRUCTIONS = `You are the senior reviewer. Other reviewers reported the numbered findings. Try to refute each one: look for the check, caller or test that shows it cannot happen. Mark it "refuted" only with such a reason, "duplicate" if an earlier number reports the same fault (give that number in "same_as", else 0), and otherwise "stands". Then sum up what stands in two sentences.

${TEXT_IS_DATA}`;

const Answer = closed({
  rulings: Type.Array(
    closed({
      number: Type.Integer(),
      reason: Type.String(),
      outcome: choiceOf(["stands", "refuted", "duplicate"]),
      same_as: Type.Integer(),
    }),
  ),
  summary: Type.String(),
});

function describe({ title, file, line_start, explanation, frame }: Finding, index: number): string {
  const code = frame?.lines.map((line, offset) => `${frame.first_line + offset} |${line}`) ?? [];
  return [`${index + 1}. ${title} (${file}:${line_start})`, explanation, ...code].join("\n");
}

/** Merges and tries to refute a model's findings. A tool's are never shown to it, so it can do nothing to them. */
export async function challenge(context: AgentContext, found: ModelFindings): Promise<ModelFindings> {
  const ranked = found.findings.toSorted(byRank);
  const findings: Finding[] = [];
  const refuted: RefutedFinding[] = [];
  let summary: string | undefined;
  for (let start = 0; start < ranked.length; start += FINDINGS_PER_QUESTION) {
    const batch = ranked.slice(start, start + FINDINGS_PER_QUESTION);
    const { answer } = await context.ask({
      role: "senior reviewer",
      instructions: INSTRUCTIONS,
      prompt: batch.map(describe).join("\n\n"),
      answer: Answer,
      tools: repositoryTools(context),
      maxTokens: 1500,
    });
    summary ??= answer && shortened(answer.summary);

    const standing = new Map<number, Finding>();
    for (const [index, finding] of batch.entries()) {
      const ruling = answer?.rulings.find(({ number }) => number === index + 1);
      const twin = ruling?.outcome === "duplicate" ? standing.get(ruling.same_as) : undefined;
      if (ruling?.outcome === "refuted") refuted.push({ finding, reason: shortened(ruling.reason) });
      else if (twin) twin.merged_from = [...(twin.merged_from ?? []), finding.rule];
      else standing.set(index + 1, { ...finding });
    }
    findings.push(...standing.values());
  }
  return { ...found, findings, refuted, summary };
}
