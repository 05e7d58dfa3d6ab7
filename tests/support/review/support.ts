import { validated } from "../../../src/contracts/common/validate.ts";
import { ReviewReport } from "../../../src/contracts/review/review.ts";
import { profileChange } from "../../../src/tools/change/profile.ts";
import { planReview } from "../../../src/tools/review/planner.ts";
import { reviewQuality } from "../../../src/tools/review/quality/index.ts";
import { publishReport } from "../../../src/tools/review/report.ts";
import { reviewShard } from "../../../src/tools/review/reviewer.ts";
import type { Scanner } from "../../../src/tools/review/scanner.ts";
import { ENVELOPE, toolContext } from "../context.ts";
import { type Files, type TempRepo, tempRepo } from "../repo.ts";

type Options = Parameters<typeof toolContext>[1] & { outside?: Scanner[] };

/** The whole review of a repository's change, as the graph runs it. */
export async function reviewRepo(repo: TempRepo, { outside = [], ...options }: Options = {}) {
  const context = await toolContext(repo, options);
  const profile = await profileChange(context);
  const plan = planReview(context, profile);
  const shards = await Promise.all(plan.shards.map((shard) => reviewShard(context, shard, outside)));
  const report = publishReport({ plan, shards, quality: await reviewQuality(context, profile), senior: null });
  return { ...validated(ReviewReport, { ...ENVELOPE, ...report }, "the report"), plan };
}

export const review = (base: Files, head: Files, options?: Options) => reviewRepo(tempRepo({ base, head }), options);

/** Each finding as "severity rule file:line". */
export const listed = ({ findings }: Pick<ReviewReport, "findings">) =>
  findings.map(({ severity, rule, file, line_start }) => `${severity} ${rule} ${file}:${line_start}`);
