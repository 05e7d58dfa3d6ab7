import type { ReactNode } from "react";
import type { RunStatus } from "../../../src/contracts/api/index.ts";
import { useApi } from "../api/client.ts";
import { titleOf } from "../run/run-heading.tsx";
import { shortSha, visible } from "../ui/format.ts";
import { Notice } from "../ui/notice.tsx";

export function SinceVerdict({ status: { since_verdict: news } }: { status: RunStatus }): ReactNode {
  return (
    news.length > 0 && (
      <Notice tone="warn">
        <strong>Since the verdict:</strong> {visible(news.join(" "))}
      </Notice>
    )
  );
}

interface SubjectProps {
  opened: RunStatus;
  /** What going ahead would do. */
  effect: (run: RunStatus) => ReactNode;
}

/** The body of a dialog about a run. It follows the run, which others may act on while the reader types. */
export function Subject({ opened, effect }: SubjectProps): ReactNode {
  const run = useApi<RunStatus>(`/runs/${opened.run_id}/status`).data ?? opened;
  const isOver = run.outcome !== opened.outcome && run.outcome !== "held" && run.outcome !== "awaiting_approval";
  return (
    <>
      <p className="subject">
        <strong>{titleOf(run)}</strong>
        <span>
          {run.repo} at {shortSha(run.head_sha)} · {run.from_env} → {run.to_env}
          {run.score !== null && ` · risk ${run.score}`}
        </span>
      </p>
      {isOver ? (
        <Notice tone="warn">
          Meanwhile this run was {run.outcome}. {visible(run.note ?? "")}
        </Notice>
      ) : (
        effect(run)
      )}
      <SinceVerdict status={run} />
    </>
  );
}
