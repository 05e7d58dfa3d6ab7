import { Flame, type LucideIcon, Rocket, Server, Snowflake, Undo2 } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import type { Deployment, EnvironmentState, Incident, Page } from "../../../src/contracts/api/index.ts";
import { useApi } from "../api/client.ts";
import { Pager, RepoFilter, useFilters } from "../app/filters.tsx";
import { Loaded } from "../app/loaded.tsx";
import { PageHead } from "../app/page-head.tsx";
import { StatusBadge } from "../run/record.tsx";
import { Badge } from "../ui/badge.tsx";
import { Card } from "../ui/card.tsx";
import { plural, sentenceCase, shortSha, visible } from "../ui/format.ts";
import { Empty } from "../ui/notice.tsx";
import { Ago } from "../ui/time.tsx";

const PLACES_PER_PAGE = 100;
const RECENT = 6;
const LADDER = ["dev", "test", "qa", "staging", undefined, "production"];
const HEALTH_TONES = { stable: "good", degraded: "warn", unstable: "bad" } as const;

/** Environments that the default ladder does not name stand just before production. */
const rung = ({ env }: EnvironmentState): number => LADDER.indexOf(LADDER.includes(env) ? env : undefined);

function Commit({ sha, runId }: { sha: string; runId?: string | null }): ReactNode {
  const text = <span className="path">{shortSha(sha)}</span>;
  return runId ? <Link href={`/runs/${runId}`}>{text}</Link> : text;
}

function Place({ place }: { place: EnvironmentState }): ReactNode {
  const { repo, env, commit, deployment, health, waiting, freeze, deploy_window, incidents_7d } = place;
  return (
    <div className="place">
      <header>
        <h3>{env}</h3>
        <Badge tone={HEALTH_TONES[health]}>{sentenceCase(health)}</Badge>
      </header>
      <div className="muted">
        {commit ? <Commit sha={commit} runId={deployment?.run_id} /> : "Nothing deployed"}
        {deployment && (
          <>
            {" · "}
            <Ago at={deployment.created_at} />
          </>
        )}
      </div>
      <div className="row-tags">
        {waiting > 0 && (
          <Link href={`/runs?${new URLSearchParams({ repo, to_env: env })}`}>
            <Badge tone="ask">{waiting} waiting</Badge>
          </Link>
        )}
        {freeze.active && (
          <Badge tone="info" icon={Snowflake}>
            Frozen
          </Badge>
        )}
        {deploy_window.risky && <Badge tone="warn">Risky window</Badge>}
        {incidents_7d > 0 && <Badge tone="bad">{plural(incidents_7d, "incident")} in 7 days</Badge>}
      </div>
      {freeze.active && <small className="muted">{freeze.reason}</small>}
    </div>
  );
}

function DeploymentRow({ deployment }: { deployment: Deployment }): ReactNode {
  return (
    <div className="row">
      <span className="row-main chosen">
        <span>
          <Commit sha={deployment.commit} runId={deployment.run_id} /> to <strong>{deployment.env}</strong>
        </span>
        <span className="muted">
          {deployment.repo} · <Ago at={deployment.created_at} />
        </span>
      </span>
      {deployment.rollback && <Badge icon={Undo2}>Rollback</Badge>}
      <StatusBadge status={deployment.status} />
    </div>
  );
}

function IncidentRow({
  incident: { kind, detail, repo, env, run_id, occurred_at },
}: {
  incident: Incident;
}): ReactNode {
  return (
    <div className="row">
      {kind === "revert" ? <Undo2 className="warn" /> : <Flame className="bad" />}
      <span className="row-main chosen">
        <strong>{visible(detail) || sentenceCase(kind)}</strong>
        <span className="muted">
          {repo} · {env} · <Ago at={occurred_at} />
        </span>
      </span>
      {run_id && (
        <Link href={`/runs/${run_id}`} className="nowrap">
          Its run
        </Link>
      )}
    </div>
  );
}

function Recent<Item>(props: {
  title: string;
  icon: LucideIcon;
  path: string;
  row: (item: Item) => ReactNode;
}): ReactNode {
  const [{ repo }] = useFilters("repo");
  return (
    <Loaded query={useApi<Page<Item>>(props.path, { repo, per_page: RECENT })}>
      {({ items, total }) => (
        <Card title={props.title} note={total > RECENT && `The latest ${RECENT} of ${total}`}>
          {total === 0 && <Empty icon={props.icon} title="None recorded" />}
          {items.map(props.row)}
        </Card>
      )}
    </Loaded>
  );
}

export function EnvironmentsPage(): ReactNode {
  const [filters] = useFilters("repo", "page");
  const places = useApi<Page<EnvironmentState>>("/environments", { ...filters, per_page: PLACES_PER_PAGE });
  return (
    <>
      <PageHead title="Environments" note="What runs where, and what waits">
        <RepoFilter />
      </PageHead>
      <Loaded query={places}>
        {(page) => (
          <>
            {page.total === 0 && (
              <div className="card">
                <Empty icon={Server} title="No environments yet">
                  An environment appears with the first run or deployment that names it.
                </Empty>
              </div>
            )}
            {[...new Set(page.items.map(({ repo }) => repo))].map((repo) => (
              <Card key={repo} title={repo}>
                <div className="places">
                  {page.items
                    .filter((place) => place.repo === repo)
                    .sort((a, b) => rung(a) - rung(b))
                    .map((place) => (
                      <Place key={place.env} place={place} />
                    ))}
                </div>
              </Card>
            ))}
            <Pager of={page} perPage={PLACES_PER_PAGE} />
          </>
        )}
      </Loaded>
      <div className="columns">
        <Recent<Deployment>
          title="Deployments"
          icon={Rocket}
          path="/deployments"
          row={(each) => <DeploymentRow key={each.id} deployment={each} />}
        />
        <Recent<Incident>
          title="Incidents"
          icon={Flame}
          path="/incidents"
          row={(each) => <IncidentRow key={each.id} incident={each} />}
        />
      </div>
    </>
  );
}
