import { ArrowRight, ChevronLeft, Inbox } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { Link, useSearchParams } from "wouter";
import type { Approval, Page, RunStatus } from "../../../src/contracts/api/index.ts";
import type { RunDocument } from "../../../src/contracts/decision/run-document.ts";
import { useApi } from "../api/client.ts";
import { Pager, PER_PAGE, useFilters } from "../app/filters.tsx";
import { Loaded } from "../app/loaded.tsx";
import { PageHead } from "../app/page-head.tsx";
import { useShortcuts } from "../app/shortcuts.ts";
import { Unconfirmed } from "../approval/confirmation.tsx";
import { Release } from "../approval/release.tsx";
import { EvidencePage } from "../run/anchor.tsx";
import { Diff } from "../run/diff.tsx";
import { RunMeta, titleOf } from "../run/run-heading.tsx";
import { VerdictCard } from "../run/verdict.tsx";
import { Segments } from "../ui/controls.tsx";
import { sentenceCase, transitionText, visible } from "../ui/format.ts";
import { Empty } from "../ui/notice.tsx";
import { Ago } from "../ui/time.tsx";
import { RiskMeter } from "./runs.tsx";

const STATUSES = ["pending", "approved", "rejected", "expired"].map((value) => ({ value, label: sentenceCase(value) }));
const NO_ANCHOR = { section: "" };

function Request({ runId, onVoted }: { runId: string; onVoted: () => void }): ReactNode {
  const document = useApi<RunDocument>(`/runs/${runId}`);
  const standing = useApi<RunStatus>(`/runs/${runId}/status`);
  const show = (run: RunDocument, status: RunStatus): ReactNode => (
    <EvidencePage value={`/runs/${runId}`}>
      <header>
        <p className="muted">
          {status.repo}
          {status.pr_id && ` #${status.pr_id}`}
          {status.requested_by && ` · asked by ${visible(status.requested_by)}`}
        </p>
        <h2>{titleOf(status)}</h2>
        <RunMeta run={run} />
      </header>
      <VerdictCard run={run} status={status} forApprover>
        <Release status={status} onVoted={onVoted} />
      </VerdictCard>
      <Link href={`/runs/${runId}`} className="onward">
        Open the full run <ArrowRight />
      </Link>
      {run.change_profile && (
        <Diff
          profile={run.change_profile}
          description={run.event.change.description}
          findings={run.review_report?.findings}
          anchor={NO_ANCHOR}
        />
      )}
    </EvidencePage>
  );
  return <Loaded query={document}>{(run) => <Loaded query={standing}>{(status) => show(run, status)}</Loaded>}</Loaded>;
}

function Queue({ page }: { page: Page<Approval> }): ReactNode {
  const [params, setParams] = useSearchParams();
  const picked = params.get("run");
  const { items } = page;
  // A refresh must not put another run under the reader's hand, so the first one shown stays.
  const [first, setFirst] = useState<string>();
  if (!picked && !first && items[0]) setFirst(items[0].run_id);
  if (picked && first) setFirst(undefined);
  const current = picked ?? first;
  const query = (runId?: string): URLSearchParams =>
    new URLSearchParams([...[...params].filter(([name]) => name !== "run"), ...(runId ? [["run", runId]] : [])]);
  const move = (by: number): void => {
    const next = items[items.findIndex(({ run_id }) => run_id === current) + by];
    if (next) setParams(query(next.run_id), { replace: true });
  };
  useShortcuts({ j: () => move(1), k: () => move(-1) });
  return (
    <div className={`queue ${picked ? "picked" : ""}`}>
      <div className="queue-list">
        <ul className="card" aria-label="Requests">
          {items.map(({ id, run, created_at }) => (
            <li key={id}>
              <Link href={`/approvals?${query(run.run_id)}`} aria-current={run.run_id === current}>
                <strong>{titleOf(run)}</strong> <RiskMeter run={run} />
                <span className="muted">
                  {run.repo}
                  <br />
                  {transitionText(run)}
                </span>
                <span className="muted">
                  <Ago at={created_at} />
                </span>
              </Link>
            </li>
          ))}
        </ul>
        <Pager of={page} />
        <p className="muted keys">
          <kbd>j</kbd> <kbd>k</kbd> move <kbd>a</kbd> approve… <kbd>r</kbd> reject…
        </p>
      </div>
      <div className="queue-detail">
        <Link href={`/approvals?${query()}`} className="back">
          <ChevronLeft /> All requests
        </Link>
        {current && (
          <Request key={current} runId={current} onVoted={() => setParams(query(current), { replace: true })} />
        )}
      </div>
    </div>
  );
}

export function ApprovalsPage(): ReactNode {
  const [{ run, ...filters }] = useFilters("status", "repo", "page", "run");
  const [, setParams] = useSearchParams();
  const status = filters.status || "pending";
  const approvals = useApi<Page<Approval>>("/approvals", { ...filters, status, per_page: PER_PAGE });
  useEffect(() => {
    if (run) scrollTo(0, 0);
  }, [run]);
  return (
    <>
      <PageHead title="Approvals" note="Oldest first">
        <Segments label="Status" value={status} choices={STATUSES} onChange={(to) => setParams({ status: to })} />
      </PageHead>
      <Unconfirmed />
      <Loaded query={approvals}>
        {(page) =>
          page.total > 0 || run ? (
            <Queue key={approvals.isPlaceholderData ? "last" : JSON.stringify(filters)} page={page} />
          ) : (
            <div className="card">
              <Empty icon={Inbox} title={status === "pending" ? "Nothing is waiting" : `No ${status} requests`}>
                A run that needs a person's approval appears here.
              </Empty>
            </div>
          )
        }
      </Loaded>
    </>
  );
}
