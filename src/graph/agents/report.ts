import type { Payload } from "../../contracts/common/envelope.ts";
import { counted } from "../../contracts/common/wording.ts";
import type { ReviewReport } from "../../contracts/review/review.ts";
import { publishReport } from "../../tools/review/report.ts";
import type { ModelFindings, State } from "../state.ts";

export function combined(parts: (ModelFindings | undefined)[]): ModelFindings {
  const present = parts.filter((part) => part !== undefined);
  return {
    findings: present.flatMap((part) => part.findings),
    refuted: present.flatMap((part) => part.refuted),
    unread: present.flatMap((part) => part.unread),
    read_lines: present.reduce((sum, part) => sum + part.read_lines, 0),
    ungrounded: present.reduce((sum, part) => sum + part.ungrounded, 0),
  };
}

/** The tools' report, with the model's surviving findings among theirs and an account of what it did not read. */
export function publishWithModel(state: State, name: string): Payload<ReviewReport> {
  const { review_plan: plan, security_findings: shards, quality_findings: quality, senior_summary: senior } = state;
  const security = senior?.model ?? combined(shards.map((shard) => shard.model));
  const { findings, refuted, ungrounded } = combined([security, quality?.model]);
  const report = publishReport({
    plan,
    shards: shards.map((shard, index) =>
      index > 0 ? shard : { ...shard, findings: [...shard.findings, ...findings] },
    ),
    quality,
    senior,
  });
  const { summary, read_lines } = security;
  const unasked = (plan?.shards ?? []).filter(
    ({ shard }) => !shards.some((done) => done.shard === shard && done.model),
  );
  const unread = [
    ...security.unread,
    ...unasked.flatMap(({ files }) => files.map((path) => ({ path, reason: "its reviewer did not finish" }))),
  ];
  const missing =
    unread[0] && ` The model's review is missing for ${counted(unread.length, "file")}: ${unread[0].reason}.`;
  return {
    ...report,
    executive_summary: report.executive_summary + (missing ?? ""),
    coverage: { ...report.coverage, llm_reviewed_lines: read_lines },
    model: { name, summary, unread, refuted, ungrounded },
  };
}
