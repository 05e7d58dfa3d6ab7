import { Ban, Check, KeyRound } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import type { Approval, OverrideRequest, RunStatus, VoteRequest } from "../../../src/contracts/api/index.ts";
import { useIdentity, useMayApprove, usePost } from "../api/client.ts";
import { useAsk } from "../app/comment-dialog.tsx";
import { useShortcuts } from "../app/shortcuts.ts";
import { plural, visible } from "../ui/format.ts";
import { Notice } from "../ui/notice.tsx";
import { Ago } from "../ui/time.tsx";
import { Confirmation } from "./confirmation.tsx";
import { guardNames, Record } from "./record.tsx";
import { SinceApproval } from "./since-approval.tsx";
import { SinceVerdict, Subject } from "./subject.tsx";

const approvalsOf = ({ votes }: Approval): number => votes.filter(({ action }) => action === "approve").length;

function consequence(approval: Approval): string {
  const more = approval.quorum - approvalsOf(approval) - 1;
  if (more > 0) return `After yours it needs ${plural(more, "more approval")}.`;
  if (approval.run.kind === "promotion") return `Your approval promotes this commit to ${approval.run.to_env}.`;
  return "Your approval turns this commit's status green. It deploys nothing.";
}

function effectOfApproving({ approval, rejections, head_sha }: RunStatus): ReactNode {
  const guards = approval?.reason.guards.map(({ id }) => id) ?? [];
  const rejection = rejections.find((each) => each.head_sha === head_sha);
  return (
    <>
      {approval && consequence(approval)}
      {guards.length > 0 && <Notice tone="warn">You approve in spite of: {guardNames(guards)}.</Notice>}
      {rejection && (
        <Notice tone="warn">
          {rejection.approver} rejected this commit for {rejection.to_env}: {visible(rejection.comment)}
        </Notice>
      )}
    </>
  );
}

function Voting({ status, approval, onVoted }: { approval: Approval } & ReleaseProps): ReactNode {
  const ask = useAsk();
  const vote = usePost<VoteRequest>(`/approvals/${approval.id}`);
  const { refusal } = approval;
  const mayReject = !refusal || refusal.code === "guard_in_force" || refusal.code === "unconfirmed";
  const cast = (action: VoteRequest["action"]) => (comment: string) =>
    vote.mutateAsync({ action, comment: comment || undefined }).then(onVoted);
  const approve = (): void =>
    ask({
      title: `Approve for ${status.to_env}?`,
      verb: "Approve",
      releases: true,
      label: "Comment (optional)",
      submit: cast("approve"),
      body: <Subject opened={status} effect={effectOfApproving} />,
    });
  const reject = (): void =>
    ask({
      title: `Reject for ${status.to_env}?`,
      verb: "Reject",
      danger: true,
      label: "What should change? (required)",
      required: true,
      submit: cast("reject"),
      body: <Subject opened={status} effect={() => "One rejection ends the request."} />,
    });
  useShortcuts({ a: !refusal && approve, r: mayReject && reject });
  // The eye should not be drawn to approving what a guard has caught, or a person has rejected.
  const isClean = approval.reason.guards.length + status.rejections.length + status.since_verdict.length === 0;
  return (
    <>
      {mayReject && (
        <button type="button" className="button" aria-keyshortcuts="r" onClick={reject}>
          <Ban /> Reject
        </button>
      )}
      {!refusal && (
        <button type="button" className={`button ${isClean ? "primary" : ""}`} aria-keyshortcuts="a" onClick={approve}>
          <Check /> Approve
        </button>
      )}
    </>
  );
}

function Override({ status }: { status: RunStatus }): ReactNode {
  const ask = useAsk();
  const override = usePost<OverrideRequest>(`/runs/${status.run_id}/override`);
  const guards = status.blocked_by;
  const effect = `This lifts: ${guardNames(guards)}. Your name and reason go in the audit log.`;
  const open = (): void =>
    ask({
      title: "Override the hold?",
      verb: "Override",
      danger: true,
      releases: true,
      label: "Reason (required)",
      required: true,
      submit: (reason) => override.mutateAsync({ reason, guards }),
      body: <Subject opened={status} effect={() => effect} />,
    });
  return (
    <button type="button" className="button" onClick={open}>
      <KeyRound /> Override
    </button>
  );
}

/** Has the gateway fetch the repository, so that a voter sees its freezes as they are. */
function Refresh({ runId }: { runId: string }): ReactNode {
  const { mutate, error } = usePost(`/runs/${runId}/refresh`);
  useEffect(() => mutate(), [mutate]);
  return error && <Notice tone="warn">{error.message}</Notice>;
}

interface ReleaseProps {
  status: RunStatus;
  onVoted?: () => void;
}

/** The ways past a verdict: what people have decided so far, and what the reader may do. */
export function Release({ status, onVoted }: ReleaseProps): ReactNode {
  const [isAdmin, mayApprove] = [useIdentity()?.role === "admin", useMayApprove()];
  const pending = status.approval?.status === "pending" ? status.approval : undefined;
  const waits = status.outcome === "held" || status.outcome === "awaiting_approval";
  const acts = waits && !status.advisory && !status.observe;
  const blocked = acts && status.blocked_by.length > 0;
  // The verdict does not say why this waits.
  const unexplained =
    waits && status.decision === "promote" && !status.unconfirmed && status.since_verdict.length === 0;
  return (
    <>
      {acts && mayApprove && status.kind === "promotion" && <Refresh key={status.run_id} runId={status.run_id} />}
      {unexplained && status.note && <Notice>{visible(status.note)}</Notice>}
      <SinceVerdict status={status} />
      {pending?.earlier && <SinceApproval earlier={pending.earlier} runId={status.run_id} />}
      <Record status={status} />
      {status.unconfirmed && <Confirmation status={status} />}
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
