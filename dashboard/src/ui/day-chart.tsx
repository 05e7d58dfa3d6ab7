import type { ReactNode } from "react";
import type { Tone } from "./badge.tsx";

const DAY = new Intl.DateTimeFormat("en", { month: "short", day: "numeric", timeZone: "UTC" });
const dayName = (day?: { day: string }): string => (day ? DAY.format(new Date(day.day)) : "");

interface DayChartProps<Day> {
  days: Day[];
  series: { label: string; tone: Tone; of: (day: Day) => number }[];
  /** Round amounts, smallest first, of which the scale's lines are multiples. */
  units: number[];
  format: (value: number) => string;
}

/** Stacked bars, one a day. The legend gives each series' total, for those who cannot see or hover. */
export function DayChart<Day extends { day: string }>({ days, series, units, format }: DayChartProps<Day>): ReactNode {
  const sum = (values: number[]): number => values.reduce((a, b) => a + b, 0);
  const tallest = Math.max(...days.map((day) => sum(series.map(({ of }) => of(day)))));
  const unit = units.findLast((each) => each <= tallest / 2) ?? 1;
  const top = 2 * unit * Math.max(1, Math.ceil(tallest / 2 / unit));
  return (
    <figure className="chart">
      <div className="chart-scale" aria-hidden="true">
        <span>{format(top)}</span>
        <span>{format(top / 2)}</span>
        <span>0</span>
      </div>
      <div className="chart-bars" aria-hidden="true">
        {days.map((day) => (
          <div
            key={day.day}
            title={[dayName(day), ...series.map(({ label, of }) => `${label}: ${format(of(day))}`)].join("\n")}
          >
            {series.map(({ label, tone, of }) => (
              <i key={label} className={tone} style={{ height: `${(100 * of(day)) / top}%` }} />
            ))}
          </div>
        ))}
      </div>
      <div className="chart-days" aria-hidden="true">
        <span>{dayName(days[0])}</span>
        <span>{dayName(days[days.length >> 1])}</span>
        <span>{dayName(days.at(-1))}</span>
      </div>
      <figcaption className="meta">
        {series.map(({ label, tone, of }) => (
          <span key={label}>
            <i className={`dot ${tone}`} /> {label} <strong>{format(sum(days.map(of)))}</strong>
          </span>
        ))}
      </figcaption>
    </figure>
  );
}
