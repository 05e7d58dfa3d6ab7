import { Wrench } from "lucide-react";
import type { ReactNode } from "react";
import { Link, useLocation } from "wouter";
import type { Campaign, CampaignSummary, RepairRequest } from "../../../src/contracts/api/campaigns.ts";
import type { Page, RunStatus } from "../../../src/contracts/api/index.ts";
import { useApi, useMayApprove, usePost } from "../api/client.ts";
import { Notice } from "../ui/notice.tsx";
import { Ago } from "../ui/time.tsx";
import { StatusBadge } from "./standing.tsx";

/** The way out of a hold: starts a repair, and lists those that this run has had. */
export function Repair({ status: { run_id, decision, outcome } }: { status: RunStatus }): ReactNode {
  const [, navigate] = useLocation();
  const isHeld = decision === "hold" || decision === "escalate";
  const mayStart = useMayApprove() && isHeld && outcome !== "cleared" && outcome !== "superseded";
  const start = usePost<RepairRequest, Campaign>(`/runs/${run_id}/repair`);
  const campaigns = useApi<Page<CampaignSummary>>("/campaigns", { run_id }, isHeld).data?.items ?? [];
  if (!mayStart && campaigns.length === 0) return null;
  const button = (
    <button
      type="button"
      className="button"
      disabled={start.isPending}
      onClick={() => start.mutate({}, { onSuccess: ({ id }) => navigate(`/campaigns/${id}`) })}
    >
      <Wrench /> Start a repair
    </button>
  );
  return (
    <>
      {mayStart && !campaigns.some(({ status }) => status === "active") && (
        <div className="row claim">
          <span className="row-main muted">Agents can try to make this change promote, in a new pull request.</span>
          {button}
        </div>
      )}
      {start.error && <Notice tone="bad">{start.error.message}</Notice>}
      {campaigns.map(({ id, status, created_at }) => (
        <Link key={id} href={`/campaigns/${id}`} className="row">
          <span className="row-main">
            A repair was started <Ago at={created_at} />
          </span>
          <StatusBadge status={status} />
        </Link>
      ))}
    </>
  );
}
