import { Download, ScrollText, X } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import type { AuditEvent, Page } from "../../../src/contracts/api/index.ts";
import { apiUrl, useApi } from "../api/client.ts";
import { Pager, PER_PAGE, RepoFilter, useFilters } from "../app/filters.tsx";
import { Loaded } from "../app/loaded.tsx";
import { PageHead } from "../app/page-head.tsx";
import { Output } from "../ui/code.tsx";
import { Fold } from "../ui/fold.tsx";
import { dateTime, sentenceCase, shortSha, visible } from "../ui/format.ts";
import { Empty } from "../ui/notice.tsx";

const FILTER_LABELS = { run_id: "Run", actor: "Actor", action: "Action" };

/** The few fields of an entry that tell it from its neighbours. */
function gist({ repo, payload }: AuditEvent): string {
  const { head_sha, commit, env, to_env, decision, name, comment, reason, note } = payload;
  const sha = head_sha ?? commit;
  const parts = [
    repo,
    typeof sha === "string" && shortSha(sha),
    env ?? to_env,
    decision,
    name,
    comment ?? reason ?? note,
  ];
  return visible(parts.filter((part) => part && typeof part === "string").join(" · "));
}

function Entry({ event }: { event: AuditEvent }): ReactNode {
  const { id, at, actor, action, run_id, payload, hash } = event;
  const summary = (
    <span className="audit-row">
      <strong>{sentenceCase(action)}</strong> <span>{visible(actor)}</span>{" "}
      <span className="muted gist">{gist(event)}</span>{" "}
      <time className="muted" dateTime={at}>
        {dateTime(at)}
      </time>
    </span>
  );
  return (
    <Fold summary={summary}>
      <div className="fold-body">
        <Output text={JSON.stringify(payload, null, 2)} />
        <div className="meta">
          <span>
            Entry {id} · <span className="path">{hash.slice(0, 16)}</span>
          </span>
          {run_id && <Link href={`/runs/${run_id}`}>Open the run</Link>}
          <Link href={`/audit?${new URLSearchParams({ actor })}`}>All by this actor</Link>
          <Link href={`/audit?${new URLSearchParams({ action })}`}>All of this kind</Link>
        </div>
      </div>
    </Fold>
  );
}

export function AuditPage(): ReactNode {
  const [{ page, ...filters }, set] = useFilters("repo", "run_id", "actor", "action", "page");
  const events = useApi<Page<AuditEvent>>("/audit", { ...filters, page, per_page: PER_PAGE });
  return (
    <>
      <PageHead title="Audit log" note="Append-only. Each entry carries the hash of the one before it.">
        <RepoFilter />
        {(["run_id", "actor", "action"] as const)
          .filter((name) => filters[name])
          .map((name) => (
            <button key={name} type="button" className="button" onClick={() => set(name, "")}>
              {FILTER_LABELS[name]}: {filters[name].slice(0, name === "run_id" ? 8 : 24)}
              <X role="img" aria-label="Remove this filter" />
            </button>
          ))}
        {["csv", "json"].map((format) => (
          <a key={format} className="button" href={apiUrl("/audit/export", { ...filters, format })} download>
            <Download role="img" aria-label="Export" /> {format.toUpperCase()}
          </a>
        ))}
      </PageHead>
      <Loaded query={events}>
        {(list) => (
          <>
            <div className="card">
              {list.items.length === 0 && <Empty icon={ScrollText} title="No entries" />}
              {list.items.map((event) => (
                <Entry key={event.id} event={event} />
              ))}
            </div>
            <Pager of={list} />
          </>
        )}
      </Loaded>
    </>
  );
}
