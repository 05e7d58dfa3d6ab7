import { Ban, Check, CircleCheck, KeyRound } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Approval, OverrideRequest, RunStatus, VoteRequest } from "../../../src/contracts/api.ts";
import { useIdentity, usePost } from "../api/client.ts";
import { CommentDialog } from "../app/comment-dialog.tsx";
import { useShortcuts } from "../app/shortcuts.ts";
import { titleOf } from "../run/run-heading.tsx";
import { plural, shortSha, visible } from "../ui/format.ts";
import { Notice } from "../ui/notice.tsx";
import { Ago } from "../ui/time.tsx";
import { SinceApproval } from "./since-approval.tsx";

const guardNames = (guards: string[]): string => guards.map((guard) => guard.replaceAll("_", " ")).join(", ");
const approvalsOf = ({ votes }: Approval): number => votes.filter(({ action }) => action === "approve").length;

/** Who has had their say. */
function Record({ status: { approval, override } }: { status: RunStatus }): ReactNode {
  const entry = (icon: ReactNode, who: string, did: string, at: string, comment: string): ReactNode => (
    <div key={who + at} className="row vote">
      {icon}
      <div>
        <strong>{who}</strong> {did}{" "}
        <span className="muted">
          <Ago at={at} />
        </span>
        {comment && <blockquote>{visible(comment)}</blockquote>}
      </div>
    </div>
  );
  return (
    <>
      {override &&
        entry(
          <KeyRound className="warn" />,
          override.by,
          `overrode ${guardNames(override.guards)}`,
          override.at,
          override.reason,
        )}
      {approval?.votes.map(({ approver, action, at, comment }) =>
        action === "approve"
          ? entry(<CircleCheck className="good" />, approver, "approved", at, comment)
          : entry(<Ban className="bad" />, approver, "rejected", at, comment),
      )}
    </>
  );
}

function Subject({ run }: { run: RunStatus }): ReactNode {
  return (
    <p className="subject">
      <strong>{titleOf(run)}</strong>
      <span>
        {run.repo} at {shortSha(run.head_sha)} · {run.from_env} → {run.to_env} · risk {run.score}
      </span>
    </p>
  );
}

function effectOfApproving(approval: Approval): string {
  const more = approval.quorum - approvalsOf(approval) - 1;
  if (more > 0) return `After yours it needs ${plural(more, "more approval")}.`;
  if (approval.run.kind === "promotion") return `Your approval promotes this commit to ${approval.run.to_env}.`;
  return "Your approval turns this commit's status green. It deploys nothing.";
}

function Voting({ status, approval, onVoted }: { approval: Approval } & ReleaseProps): ReactNode {
  const [action, setAction] = useState<VoteRequest["action"]>();
  const vote = usePost<VoteRequest>(`/approvals/${approval.id}`);
  const { refusal } = approval;
  const mayReject = !refusal || refusal.code === "guard_in_force";
  useShortcuts({ a: !refusal && (() => setAction("approve")), r: mayReject && (() => setAction("reject")) });
  // The eye should not be drawn to approving what a guard has caught.
  const guards = approval.reason.guards.map(({ id }) => id);
  const rejecting = action === "reject";
  return (
    <>
      {mayReject && (
        <button type="button" className="button" aria-keyshortcuts="r" onClick={() => setAction("reject")}>
          <Ban /> Reject
        </button>
      )}
      {!refusal && (
        <button
          type="button"
          className={`button ${guards.length > 0 ? "" : "primary"}`}
          aria-keyshortcuts="a"
          onClick={() => setAction("approve")}
        >
          <Check /> Approve
        </button>
      )}
      {action && (
        <CommentDialog
          title={`${rejecting ? "Reject" : "Approve"} for ${status.to_env}?`}
          verb={rejecting ? "Reject" : "Approve"}
          danger={rejecting}
          label={rejecting ? "What should change? (required)" : "Comment (optional)"}
          required={rejecting}
          submit={(comment) => vote.mutateAsync({ action, comment: comment || undefined }).then(onVoted)}
          onClose={() => setAction(undefined)}
        >
          <Subject run={status} />
          {rejecting ? "One rejection ends the request." : effectOfApproving(approval)}
          {!rejecting && guards.length > 0 && (
            <Notice tone="warn">You approve in spite of: {guardNames(guards)}.</Notice>
          )}
        </CommentDialog>
      )}
    </>
  );
}

function Override({ status }: { status: RunStatus }): ReactNode {
  const [open, setOpen] = useState(false);
  const override = usePost<OverrideRequest>(`/runs/${status.run_id}/override`);
  return (
    <>
      <button type="button" className="button" onClick={() => setOpen(true)}>
        <KeyRound /> Override
      </button>
      {open && (
        <CommentDialog
          title="Override the hold?"
          verb="Override"
          danger
          label="Reason (required)"
          required
          submit={(reason) => override.mutateAsync({ reason })}
          onClose={() => setOpen(false)}
        >
          <Subject run={status} />
          This lifts: {guardNames(status.blocked_by)}. Your name and reason go in the audit log.
        </CommentDialog>
      )}
    </>
  );
}

interface ReleaseProps {
  status: RunStatus;
  onVoted?: () => void;
}

/** The ways past a verdict: what people have decided so far, and what the reader may do. */
export function Release({ status, onVoted }: ReleaseProps): ReactNode {
  const isAdmin = useIdentity()?.role === "admin";
  const pending = status.approval?.status === "pending" ? status.approval : undefined;
  const waits = status.outcome === "held" || status.outcome === "awaiting_approval";
  const blocked = waits && status.blocked_by.length > 0 && !status.advisory && !status.observe;
  return (
    <>
      {pending?.earlier && <SinceApproval earlier={pending.earlier} runId={status.run_id} />}
      <Record status={status} />
      {(pending || blocked) && (
        <div className={`release ${pending && !pending.refusal ? "open" : ""}`}>
          <div className="spacer">
            {pending ? (
              <>
                <strong>
                  {approvalsOf(pending)} of {plural(pending.quorum, "approval")}
                </strong>{" "}
                <span className="muted">
                  · expires <Ago at={pending.expires_at} />
                </span>
              </>
            ) : (
              <span className="muted">
                Approvers cannot release this hold. Push a fix, or have an admin override it.
              </span>
            )}
            {pending?.refusal && <p className="muted">{pending.refusal.message}</p>}
          </div>
          <div className="toolbar">
            {blocked && isAdmin && <Override status={status} />}
            {pending && <Voting key={pending.id} status={status} approval={pending} onVoted={onVoted} />}
          </div>
        </div>
      )}
    </>
  );
}
