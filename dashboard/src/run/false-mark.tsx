import { type ReactNode, useState } from "react";
import type { FalseMarkRequest, RunAftermath } from "../../../src/contracts/api/outcomes.ts";
import type { Finding } from "../../../src/contracts/findings.ts";
import { useApi, useMayApprove, usePost } from "../api/client.ts";
import { CommentDialog } from "../app/comment-dialog.tsx";
import { Badge } from "../ui/badge.tsx";
import { visible } from "../ui/format.ts";

/** Says that a finding was marked as a false alarm, and lets an approver mark or unmark it. */
export function FalseMark({ runId, finding: { fingerprint, title } }: { runId: string; finding: Finding }): ReactNode {
  const [open, setOpen] = useState(false);
  const mayMark = useMayApprove();
  const aftermath = useApi<RunAftermath>(`/runs/${runId}/aftermath`).data;
  const add = usePost<FalseMarkRequest>(`/runs/${runId}/false-findings`);
  const remove = usePost(`/runs/${runId}/false-findings/${encodeURIComponent(fingerprint)}`, "DELETE");
  const mark = aftermath?.false_findings.find((each) => each.fingerprint === fingerprint);
  return (
    <>
      {mark && (
        <span>
          <Badge>Marked false by {mark.by}</Badge> {visible(mark.reason)} {remove.error?.message}
        </span>
      )}
      {aftermath && mayMark && (
        <button type="button" className="link" onClick={() => (mark ? remove.mutate() : setOpen(true))}>
          {mark ? "Remove the mark" : "Mark as false"}
        </button>
      )}
      {open && (
        <CommentDialog
          title="Mark as a false alarm?"
          verb="Mark as false"
          label="Why is it wrong? (required)"
          required
          submit={(reason) => add.mutateAsync({ fingerprint, reason })}
          onClose={() => setOpen(false)}
        >
          <p className="subject">
            <strong>{visible(title)}</strong>
          </p>
          The mark counts against the rule's precision. It changes no verdict.
        </CommentDialog>
      )}
    </>
  );
}
