import { FlaskConical } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import type { CampaignSummary } from "../../../src/contracts/api/campaigns.ts";
import type { Page } from "../../../src/contracts/api/index.ts";
import { useApi } from "../api/client.ts";
import { usePolling } from "../api/live.ts";
import { Pager, PER_PAGE, RepoFilter, useFilters } from "../app/filters.tsx";
import { Loaded } from "../app/loaded.tsx";
import { PageHead } from "../app/page-head.tsx";
import { StatusBadge } from "../campaign/standing.tsx";
import { visible } from "../ui/format.ts";
import { Empty } from "../ui/notice.tsx";
import { Ago } from "../ui/time.tsx";

export function CampaignsPage(): ReactNode {
  const [filters] = useFilters("repo", "page");
  usePolling("/campaigns");
  return (
    <>
      <PageHead title="Campaigns" note="Agents repair a held change or improve a metric. The gate judges their work.">
        <RepoFilter />
      </PageHead>
      <Loaded query={useApi<Page<CampaignSummary>>("/campaigns", { ...filters, per_page: PER_PAGE })}>
        {(page) => (
          <>
            <div className="card">
              {page.items.length === 0 && (
                <Empty icon={FlaskConical} title="No campaigns">
                  Start a repair from a held run, or research with <code>sentinel campaign research</code>.
                </Empty>
              )}
              {page.items.map(({ id, repo, run_id, question, status, created_at }) => (
                <Link key={id} href={`/campaigns/${id}`} className="row">
                  <span className="row-main chosen">
                    <span>{visible(question)}</span>
                    <span className="muted">
                      {run_id ? "Repair" : "Research"} · {repo} · <Ago at={created_at} />
                    </span>
                  </span>
                  <StatusBadge status={status} />
                </Link>
              ))}
            </div>
            <Pager of={page} />
          </>
        )}
      </Loaded>
    </>
  );
}
