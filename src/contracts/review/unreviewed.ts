import { counted } from "../common/wording.ts";
import type { ReviewReport } from "./review.ts";

interface Reviewed {
  review_report: Pick<ReviewReport, "coverage"> | null;
}

/** The changed files of code in a language that has no rules. */
export function unreviewedPaths({ review_report }: Reviewed): string[] {
  return review_report?.coverage.unreviewed?.map(({ path }) => path) ?? [];
}

/** What every headline adds, such as "2 code files not reviewed". It holds no text from the change. */
export function unreviewedNotice(run: Reviewed): string | undefined {
  const { length } = unreviewedPaths(run);
  return length > 0 ? `${counted(length, "code file")} not reviewed` : undefined;
}
