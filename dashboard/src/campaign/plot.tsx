import type { ReactNode } from "react";
import type { Board, CampaignRun } from "../../../src/contracts/campaigns/board.ts";
import { Card } from "../ui/card.tsx";
import { toneOf } from "./standing.tsx";

const MOST_RUNS = 12;
const figure = (value: number): string => value.toLocaleString("en", { maximumSignificantDigits: 4 });

function samplesOf({ measurement, gate }: CampaignRun): { baseline: number[]; candidate: number[] } {
  return measurement ?? { baseline: [], candidate: typeof gate?.score === "number" ? [gate.score] : [] };
}

function caption({ measurement, gate }: CampaignRun): string {
  if (!measurement) return `${gate?.score}`;
  const percent = Math.abs(measurement.gain * 100).toFixed(1);
  return measurement.gain === 0 ? "no change" : `${percent}% ${measurement.gain > 0 ? "better" : "worse"}`;
}

/** Every measurement as a dot, so that the noise shows beside the gain. Of a repair, each run's risk score. */
export function Plot({ board: { charter, runs } }: { board: Board }): ReactNode {
  const shown = runs.filter((run) => samplesOf(run).candidate.length > 0).slice(-MOST_RUNS);
  if (shown.length === 0) return null;
  const { criterion } = charter;
  const values = shown.map(samplesOf).flatMap(({ baseline, candidate }) => [...baseline, ...candidate]);
  const [low, high] = criterion.kind === "repair" ? [0, 100] : [Math.min(...values), Math.max(...values)];
  const dots = (samples: number[], tone: string): ReactNode => (
    <div className={tone} title={samples.map(figure).join(", ")}>
      {[...samples.entries()].map(([index, value]) => (
        <i
          key={index}
          style={{
            left: `${(100 * (index + 1)) / (samples.length + 1)}%`,
            bottom: `${high === low ? 50 : (100 * (value - low)) / (high - low)}%`,
          }}
        />
      ))}
    </div>
  );
  const [title, note] =
    criterion.kind === "repair"
      ? ["Risk score", "Of each run that the gate judged. Lower is better."]
      : [criterion.metric, `Each repeat of each run. ${criterion.goal === "min" ? "Lower" : "Higher"} is better.`];
  return (
    <Card title={title} note={note}>
      <figure className="chart plot">
        <div className="chart-scale" aria-hidden="true">
          <span>{figure(high)}</span>
          <span>{figure((low + high) / 2)}</span>
          <span>{figure(low)}</span>
        </div>
        <div className="plot-dots" aria-hidden="true">
          {shown.map((run) => (
            <div key={run.seq}>
              {run.measurement && dots(run.measurement.baseline, "neutral")}
              {dots(samplesOf(run).candidate, toneOf(run.outcome ?? ""))}
            </div>
          ))}
        </div>
        <ol className="plot-runs">
          {shown.map((run) => (
            <li key={run.seq}>
              <strong>{caption(run)}</strong> Run {run.seq}
            </li>
          ))}
        </ol>
        <figcaption className="meta">
          {criterion.kind === "research" && (
            <span>
              <i className="dot neutral" /> Baseline
            </span>
          )}
          <span>
            <i className="dot good" /> Met the criterion
          </span>
          <span>
            <i className="dot warn" /> Did not
          </span>
        </figcaption>
      </figure>
    </Card>
  );
}
