import { counted } from "../common/wording.ts";
import type { ReviewReport } from "./review.ts";

interface Reviewed {
  review_report: Pick<ReviewReport, "coverage"> | null;
}

export const SUBMODULE_UNREAD = "a submodule: its contents are not scanned";

/** The changed submodules, and files of code in a language that has no rules. */
export function unreviewedPaths({ review_report }: Reviewed): string[] {
  return review_report?.coverage.unreviewed?.map(({ path }) => path) ?? [];
}

/** What every headline adds, such as "2 code files not reviewed". It holds no text from the change. */
export function unreviewedNotice(run: Reviewed): string | undefined {
  const notes = run.review_report?.coverage.unreviewed ?? [];
  const submodules = notes.filter(({ reason }) => reason === SUBMODULE_UNREAD).length;
  const amounts = [
    ...(notes.length > submodules ? [counted(notes.length - submodules, "code file")] : []),
    ...(submodules > 0 ? [counted(submodules, "submodule")] : []),
  ];
  return notes.length > 0 ? `${amounts.join(" and ")} not reviewed` : undefined;
}
