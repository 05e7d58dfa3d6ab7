import type { ReactNode } from "react";
import type { FalseMarkRequest, RunAftermath } from "../../../src/contracts/api/outcomes.ts";
import type { Finding } from "../../../src/contracts/review/findings.ts";
import { useApi, useMayApprove, usePost } from "../api/client.ts";
import { useAsk } from "../app/comment-dialog.tsx";
import { Badge } from "../ui/badge.tsx";
import { visible } from "../ui/format.ts";

/** Says that a finding was marked as a false alarm, and lets an approver mark or unmark it. */
export function FalseMark({ runId, finding: { fingerprint, title } }: { runId: string; finding: Finding }): ReactNode {
  const ask = useAsk();
  const mayMark = useMayApprove();
  const aftermath = useApi<RunAftermath>(`/runs/${runId}/aftermath`).data;
  const add = usePost<FalseMarkRequest>(`/runs/${runId}/false-findings`);
  const remove = usePost(`/runs/${runId}/false-findings/${encodeURIComponent(fingerprint)}`, "DELETE");
  const mark = aftermath?.false_findings.find((each) => each.fingerprint === fingerprint);
  const askWhy = (): void =>
    ask({
      title: "Mark as a false alarm?",
      verb: "Mark as false",
      label: "Why is it wrong? (required)",
      required: true,
      submit: (reason) => add.mutateAsync({ fingerprint, reason }),
      body: (
        <>
          <p className="subject">
            <strong>{visible(title)}</strong>
          </p>
          The mark counts against the rule's precision. It changes no verdict.
        </>
      ),
    });
  return (
    <>
      {mark && (
        <span>
          <Badge>Marked false by {mark.by}</Badge> {visible(mark.reason)} {remove.error?.message}
        </span>
      )}
      {aftermath && mayMark && (
        <button type="button" className="link" onClick={() => (mark ? remove.mutate() : askWhy())}>
          {mark ? "Remove the mark" : "Mark as false"}
        </button>
      )}
    </>
  );
}
