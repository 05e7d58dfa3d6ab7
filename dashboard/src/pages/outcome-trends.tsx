import type { ReactNode } from "react";
import type { OutcomeTrends } from "../../../src/contracts/api/outcomes.ts";
import { type Params, useApi } from "../api/client.ts";
import { Loaded } from "../app/loaded.tsx";
import { BAND_TONES, Badge } from "../ui/badge.tsx";
import { Card } from "../ui/card.tsx";
import { Path } from "../ui/code.tsx";
import { number, percent, plural, sentenceCase } from "../ui/format.ts";
import { LongList } from "../ui/long-list.tsx";

function Rate({ of, basis, rate }: { of: ReactNode; basis: string; rate: number | null }): ReactNode {
  return (
    <div className="row">
      <span className="row-main">{of}</span>
      <span className="muted basis">{basis}</span>
      <strong className="rate">{rate === null ? "–" : percent(rate, 1)}</strong>
    </div>
  );
}

/** Whether the scores, the selection and the rules turned out to be right. */
export function OutcomeCards({ query }: { query: Params }): ReactNode {
  return (
    <Loaded query={useApi<OutcomeTrends>("/outcomes", query)}>
      {({ bands, selection, rules }) => (
        <>
          <div className="columns">
            <Card title="Failure rate by band" note="Promotions followed by an incident or a rollback">
              {bands.map(({ band, promoted, failed, failure_rate }) => (
                <Rate
                  key={band}
                  of={<Badge tone={BAND_TONES[band]}>{sentenceCase(band)}</Badge>}
                  basis={`${number(failed)} of ${plural(promoted, "promotion")}`}
                  rate={failure_rate}
                />
              ))}
            </Card>
            <Card
              title="Precision by rule"
              note={rules.length > 0 ? "Findings that no one marked as false" : "No findings"}
            >
              <LongList items={rules} first={4}>
                {({ rule, findings, marked_false, precision }) => (
                  <Rate
                    of={<Path path={rule} />}
                    basis={`${number(marked_false)} of ${number(findings)} false`}
                    rate={precision}
                  />
                )}
              </LongList>
            </Card>
          </div>
          <Card
            title="Selection's miss rate"
            note={
              selection.length > 0 ? (
                "Breakages that only the full suite caught"
              ) : (
                <>
                  Measured once a repository sets <code>full_suite_sample</code>
                </>
              )
            }
          >
            {selection.map(({ repo, sampled, broken, missed, miss_rate }) => (
              <Rate
                key={repo}
                of={repo}
                basis={`${missed} of ${broken}, in ${plural(sampled, "sampled run")}`}
                rate={miss_rate}
              />
            ))}
          </Card>
        </>
      )}
    </Loaded>
  );
}
