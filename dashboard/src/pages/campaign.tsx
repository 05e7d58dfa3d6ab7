import type { ReactNode } from "react";
import { Link } from "wouter";
import type { Campaign, Ledger } from "../../../src/contracts/api/campaigns.ts";
import type { Board } from "../../../src/contracts/campaigns/board.ts";
import type { AgentChoice } from "../../../src/contracts/campaigns/charter.ts";
import { useApi } from "../api/client.ts";
import { usePolling } from "../api/live.ts";
import { Loaded } from "../app/loaded.tsx";
import { PageHead } from "../app/page-head.tsx";
import { Findings, Hypotheses, Questions } from "../campaign/board.tsx";
import { Plot } from "../campaign/plot.tsx";
import { STATUSES, StatusBadge } from "../campaign/standing.tsx";
import { Steer } from "../campaign/steer.tsx";
import { Timeline } from "../campaign/timeline.tsx";
import { Card, Properties } from "../ui/card.tsx";
import { Prose } from "../ui/code.tsx";
import { number, shortSha, visible } from "../ui/format.ts";
import { Notice } from "../ui/notice.tsx";

const agentText = ({ name, model, substrate }: AgentChoice): string => `${name} (${model ?? substrate})`;

function Charter({ board: { charter, runs, spent } }: { board: Board }): ReactNode {
  const { criterion, budget, baseline, implementer, implementers, critic } = charter;
  const rows = {
    Criterion:
      criterion.kind === "repair" ? (
        <Link href={`/runs/${criterion.run_id}`}>The held change promotes</Link>
      ) : (
        <Prose
          text={`A ${criterion.goal === "min" ? "lower" : "higher"} ${criterion.metric} from \`${criterion.command}\``}
        />
      ),
    Baseline: shortSha(baseline),
    Implementers: `${implementers} × ${agentText(implementer)}`,
    Critic: critic ? agentText(critic) : "None: people decide",
    Submissions: `${runs.length} of ${budget.submissions}`,
    Tokens: `${number(spent.tokens)} of ${number(budget.tokens)}`,
    Minutes: `${number(spent.seconds / 60)} of ${number(budget.minutes)}`,
  };
  return (
    <Card title="Charter">
      <Properties rows={rows} />
    </Card>
  );
}

function CampaignView({ campaign: { id, repo, question, board } }: { campaign: Campaign }): ReactNode {
  // The ledger is read again only when it has grown: its diffs may be large.
  const ledger = useApi<Ledger>(`/campaigns/${id}/entries`);
  const entries = ledger.data?.items ?? [];
  usePolling(`/campaigns/${id}/entries`, entries.length < board.entries);
  const { status, reason, charter } = board;
  const leaks = charter.criterion.kind === "repair" ? charter.criterion.leaks : [];
  const note = (
    <>
      <StatusBadge status={status} /> {charter.criterion.kind === "repair" ? "Repair" : "Research"} · {repo}
    </>
  );
  return (
    <>
      <PageHead title={visible(question)} note={note}>
        {status !== "stopped" && <Steer id={id} action="steer" />}
        {(status === "active" || status === "blocked") && <Steer id={id} action="stop" />}
      </PageHead>
      {reason && <Notice tone={STATUSES[status][0]}>{visible(reason)}</Notice>}
      {leaks.length > 0 && (
        <Notice tone="warn">
          <strong>The key must be rotated.</strong> A repair cannot take it out of the commits that were pushed:{" "}
          {visible(leaks.join("; "))}.
        </Notice>
      )}
      <Questions id={id} board={board} />
      <Findings id={id} board={board} entries={entries} />
      <div className="columns">
        <Plot board={board} />
        <Charter board={board} />
      </div>
      <Hypotheses id={id} board={board} />
      <Loaded query={ledger}>{({ items }) => <Timeline id={id} entries={items} />}</Loaded>
    </>
  );
}

export function CampaignPage({ id }: { id: string }): ReactNode {
  usePolling(`/campaigns/${id}`);
  return (
    <Loaded query={useApi<Campaign>(`/campaigns/${id}`)}>{(campaign) => <CampaignView campaign={campaign} />}</Loaded>
  );
}
