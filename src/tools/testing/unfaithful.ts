import type { TestCase } from "../../contracts/testing/test-results.ts";
import { isFailure } from "../../languages/runners/reports.ts";
import { byId } from "./attribution.ts";
import { openCheckout } from "./checkout/open.ts";
import { type Shortfall, shortfallsOf } from "./checkout/shortfalls.ts";
import { type Experiment, repeatAtHead } from "./experiment.ts";
import { failsAlike } from "./same-failure.ts";
import type { Trial } from "./trial.ts";

const SHOWN_REASONS = 3;

/** The same trial with everything borrowed as the user has it. What passes there is no evidence either. */
function withEverythingLent(trial: Trial): Trial {
  const harness = { ...trial.head.harness, compared: undefined };
  return { ...trial, variant: (tree) => openCheckout(harness, tree, trial.workspace.head) };
}

/**
 * Takes back the excuse of each failure that may be the checkout's doing, and returns why the run is incomplete, if it
 * is. Two sides that lack the same thing fail alike whatever the change does.
 */
export async function withdrawExcuses(
  trial: Trial,
  experiment: Experiment,
  cases: TestCase[],
): Promise<string | undefined> {
  const { project } = experiment;
  const shortfalls = shortfallsOf(trial.head.harness).filter(
    ({ project: own }) => !own || (own.path === project.path && own.runner === project.runner),
  );
  const causes = new Set<Shortfall>(shortfalls.filter(({ always }) => always));
  const blame = (failure: TestCase, cause: Shortfall): void => {
    Object.assign(failure, { attribution: "change", excused: false });
    causes.add(cause);
  };
  const steady = cases.filter((entry) => isFailure(entry) && entry.attribution !== "flaky");
  for (const failure of steady) {
    const message = `${failure.failure_message}\n${failure.stack}`;
    for (const each of shortfalls)
      if (!each.withheld && (await (each.explains?.(message) ?? true))) blame(failure, each);
  }
  const [withheld, excused] = [shortfalls.filter((each) => each.withheld), steady.filter((entry) => entry.excused)];
  if (withheld.length > 0 && excused.length > 0) {
    const lent = byId((await repeatAtHead(withEverythingLent(trial), experiment, "with builds")).cases);
    const { tree } = trial.head;
    for (const failure of excused) {
      const again = lent.get(failure.test_id);
      if (again && (await failsAlike([failure, tree], undefined, [again, tree]))) continue;
      for (const each of withheld) blame(failure, each);
    }
  }
  const reasons = [...new Set([...causes].map(({ why }) => why))];
  const more = reasons.length > SHOWN_REASONS ? [`${reasons.length - SHOWN_REASONS} more`] : [];
  const shown = [...reasons.slice(0, SHOWN_REASONS), ...more].join("; ");
  return shown ? `The checkout is not what its commit says, so its tests prove nothing: ${shown}` : undefined;
}
