import type { ReactNode } from "react";
import { Link } from "wouter";
import type { Trends } from "../../../src/contracts/api/index.ts";
import { useApi } from "../api/client.ts";
import { RepoFilter, useFilters } from "../app/filters.tsx";
import { Loaded } from "../app/loaded.tsx";
import { PageHead } from "../app/page-head.tsx";
import { anchorId } from "../run/anchor.tsx";
import { VERDICTS } from "../run/standing.ts";
import { TestName } from "../run/test-case.tsx";
import { Badge } from "../ui/badge.tsx";
import { Card } from "../ui/card.tsx";
import { Segments } from "../ui/controls.tsx";
import { DayChart } from "../ui/day-chart.tsx";
import { duration, number, percent, plural } from "../ui/format.ts";
import { Ago } from "../ui/time.tsx";
import { OutcomeCards } from "./outcome-trends.tsx";

type Day = Trends["days"][number];

const PERIODS = ["7", "30", "90"].map((value) => ({ value, label: `${value} days` }));
const seconds = (value: number): string => duration(value * 1000);

function Figure({ label, value, detail }: { label: string; value: string; detail: string }): ReactNode {
  return (
    <div className="card figure">
      <span className="muted">{label}</span> <strong>{value}</strong> <span className="muted">{detail}</span>
    </div>
  );
}

function Figures({ trends: { days, approvals } }: { trends: Trends }): ReactNode {
  const total = (key: Exclude<keyof Day, "day">): number => days.reduce((sum, day) => sum + day[key], 0);
  const decided = total("promote") + total("hold") + total("escalate");
  const { median_seconds: median, p90_seconds: p90, answered } = approvals;
  const saved = total("saved_seconds");
  return (
    <div className="figures">
      <Figure
        label="Decisions"
        value={number(decided)}
        detail={`${number(total("hold"))} held, ${number(total("escalate"))} escalated`}
      />
      <Figure
        label="Promoted at once"
        value={decided > 0 ? percent(total("promote"), decided) : "–"}
        detail={`${plural(total("promote"), "run")} needed no one`}
      />
      <Figure
        label="Test time saved"
        value={saved > 0 ? seconds(saved) : "–"}
        detail={saved > 0 ? "By the tests left out" : "Known once a test map is recorded"}
      />
      <Figure
        label="Time to approval"
        value={median === null ? "–" : seconds(median)}
        detail={p90 === null ? "No request was answered" : `Median of ${number(answered)}; 90% within ${seconds(p90)}`}
      />
    </div>
  );
}

function Flaky({ tests }: { tests: Trends["flaky"] }): ReactNode {
  return (
    <Card title="Flaky tests" note={tests.length > 0 ? "Failed, then passed on retry" : "None in this period"}>
      {tests.map(({ repo, test_id, runs, run_id, last_at }) => (
        <Link
          key={repo + test_id}
          href={`/runs/${run_id}#${anchorId({ section: "tests", item: test_id })}`}
          className="row"
        >
          <span className="row-main">
            <TestName id={test_id} />
            <span className="muted">
              {repo} · <Ago at={last_at} />
            </span>
          </span>
          <Badge tone="warn">{plural(runs, "run")}</Badge>
        </Link>
      ))}
    </Card>
  );
}

export function TrendsPage(): ReactNode {
  const [filters, set] = useFilters("repo", "days");
  const days = filters.days || "30";
  const verdicts = (["promote", "hold", "escalate"] as const).map((verdict) => ({
    ...VERDICTS[verdict],
    of: (day: Day) => day[verdict],
  }));
  return (
    <>
      <PageHead title="Trends">
        <RepoFilter />
        <Segments label="Period" value={days} choices={PERIODS} onChange={(value) => set("days", value)} />
      </PageHead>
      <Loaded query={useApi<Trends>("/trends", { ...filters, days })}>
        {(trends) => (
          <>
            <Figures trends={trends} />
            <div className="columns">
              <Card title="Decisions" note="By day, in UTC">
                <DayChart days={trends.days} series={verdicts} units={[5, 10, 50, 100, 1000]} format={number} />
              </Card>
              <Card title="Test time" note="What ran, and what selection left out">
                <DayChart
                  days={trends.days}
                  series={[
                    { label: "Ran", tone: "info", of: (day) => day.test_seconds },
                    { label: "Saved", tone: "good", of: (day) => day.saved_seconds },
                  ]}
                  units={[5, 30, 60, 300, 3600]}
                  format={seconds}
                />
              </Card>
            </div>
            <Flaky tests={trends.flaky} />
          </>
        )}
      </Loaded>
      <OutcomeCards query={{ ...filters, days }} />
    </>
  );
}
