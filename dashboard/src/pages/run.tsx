import { RotateCw, Square } from "lucide-react";
import type { ReactNode } from "react";
import { Link, useLocation } from "wouter";
import type { Effect, RunAccepted, RunStatus } from "../../../src/contracts/api.ts";
import type { RunDocument } from "../../../src/contracts/run-document.ts";
import { useApi, useIdentity, usePost } from "../api/client.ts";
import { useProgress } from "../api/live.ts";
import { Loaded } from "../app/loaded.tsx";
import { useTitle } from "../app/page-head.tsx";
import { Release } from "../approval/release.tsx";
import { Comparison } from "../run/comparison.tsx";
import { titleOf } from "../run/run-heading.tsx";
import { RunView } from "../run/run-view.tsx";
import { isActive } from "../run/standing.ts";
import { Badge, type Tone } from "../ui/badge.tsx";
import { Card, Properties } from "../ui/card.tsx";
import { sentenceCase } from "../ui/format.ts";
import { Notice } from "../ui/notice.tsx";
import { DeploymentBadge } from "./environments.tsx";

const EFFECT_TONES: Record<Effect["status"], Tone> = {
  pending: "info",
  sent: "good",
  failed: "bad",
  skipped: "neutral",
};

function Actions({ run }: { run: RunDocument }): ReactNode {
  const [, navigate] = useLocation();
  const role = useIdentity()?.role;
  const active = isActive(run.state);
  const action = usePost<void, RunAccepted>(`/runs/${run.run_id}/${active ? "stop" : "rerun"}`);
  if (role !== "approver" && role !== "admin") return null;
  const act = (): void =>
    action.mutate(undefined, { onSuccess: ({ run_id }) => active || navigate(`/runs/${run_id}`) });
  return (
    <>
      {action.error && <Notice tone="bad">{action.error.message}</Notice>}
      <button type="button" className="button" disabled={action.isPending} onClick={act}>
        {active ? <Square /> : <RotateCw />} {active ? "Stop" : "Rerun"}
      </button>
    </>
  );
}

function SincePrevious({ previousId, run }: { previousId: string; run: RunDocument }): ReactNode {
  const before = useApi<RunDocument>(`/runs/${previousId}`).data;
  return before?.change_profile && <Comparison title="Since the previous run" before={before} after={run} />;
}

function Delivery({ status: { deployment, effects, run_id, requested_by } }: { status: RunStatus }): ReactNode {
  const sent = effects.map(({ kind, status, detail }) => [
    sentenceCase(kind),
    <p key={kind}>
      <Badge tone={EFFECT_TONES[status]}>{sentenceCase(status)}</Badge> {detail}
    </p>,
  ]);
  const rows = {
    "Requested by": requested_by,
    Deployment: deployment && (
      <>
        <DeploymentBadge deployment={deployment} /> {deployment.detail}
      </>
    ),
    ...Object.fromEntries(sent),
    Run: <span className="path">{run_id}</span>,
  };
  return (
    <Card id="record" title="Record" tools={<Link href={`/audit?run_id=${run_id}`}>Open in the audit log</Link>}>
      <Properties rows={rows} />
    </Card>
  );
}

function LiveRun({ run, status }: { run: RunDocument; status: RunStatus }): ReactNode {
  const progress = useProgress(run.run_id, isActive(run.state));
  useTitle(titleOf(run.event.change));
  const { previous_run_id: previousId, approval, deployment } = status;
  const shownWithApproval = approval?.status === "pending" && approval.earlier?.run_id === previousId;
  return (
    <RunView
      run={run}
      status={status}
      progress={progress}
      actions={<Actions run={run} />}
      underVerdict={
        <>
          {deployment?.status === "failed" && (
            <Notice tone="bad">
              <strong>The promotion to {deployment.env} failed.</strong> {deployment.detail}
            </Notice>
          )}
          {previousId && run.decision && !shownWithApproval && <SincePrevious previousId={previousId} run={run} />}
          <Release status={status} />
        </>
      }
      atEnd={<Delivery status={status} />}
    />
  );
}

export function RunPage({ id }: { id: string }): ReactNode {
  const document = useApi<RunDocument>(`/runs/${id}`);
  const standing = useApi<RunStatus>(`/runs/${id}/status`);
  return (
    <Loaded query={document}>
      {(run) => <Loaded query={standing}>{(status) => <LiveRun run={run} status={status} />}</Loaded>}
    </Loaded>
  );
}
