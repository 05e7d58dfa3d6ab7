import type { Severity } from "../../../contracts/review/findings.ts";
import type { Declared } from "../../../languages/packages/dependency.ts";
import { versionKey } from "../../../languages/packages/ecosystems.ts";
import type { Arrival } from "./changes.ts";
import { type Advisory, type AdvisorySource, groupByAlias, idsOf } from "./osv/advisory.ts";
import { severityOf } from "./osv/severity.ts";

/** One flaw in one dependency, with every record that describes it. */
export interface Flaw {
  dependency: Declared;
  advisories: Advisory[];
  severity: Severity;
}

/** The flaws of the arriving versions that none of the earlier versions had, as far as was published by `asOf`. */
export async function newFlaws(arrivals: Arrival[], source: AdvisorySource, asOf?: string): Promise<Flaw[]> {
  const affecting = new Map<string, Advisory[]>();
  const lookUp = async (list: Declared[]): Promise<void> => {
    const distinct = [...new Map(list.map((pinned) => [versionKey(pinned), pinned])).values()];
    const answers = await source.affecting(distinct);
    for (const [index, pinned] of distinct.entries()) affecting.set(versionKey(pinned), answers[index] ?? []);
  };
  const advisoriesOf = (pinned: Declared): Advisory[] =>
    (affecting.get(versionKey(pinned)) ?? []).filter(
      ({ published }) => !asOf || !published || Date.parse(published) <= Date.parse(asOf),
    );

  await lookUp(arrivals.map(({ dependency }) => dependency));
  const flawed = arrivals.filter(({ dependency }) => advisoriesOf(dependency).length > 0);
  await lookUp(flawed.flatMap(({ earlier }) => earlier));

  const flaws: Flaw[] = [];
  for (const { dependency, earlier } of flawed) {
    const old = new Set(earlier.flatMap(advisoriesOf).map(({ id }) => id));
    for (const advisories of groupByAlias(advisoriesOf(dependency))) {
      if (idsOf(advisories).some((id) => old.has(id))) continue;
      flaws.push({ dependency, advisories, severity: await severityOf(advisories, source) });
    }
  }
  return flaws;
}
