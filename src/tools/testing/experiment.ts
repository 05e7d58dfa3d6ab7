import { testFileOf } from "../../contracts/testing/test-id.ts";
import type { ChangedProject } from "./projects.ts";
import { runJobs } from "./shards.ts";
import type { SuiteOptions, SuiteResult } from "./suite.ts";
import type { Trial } from "./trial.ts";

/** What one project ran: a job for each shard. */
export interface Step {
  project: ChangedProject;
  jobs: SuiteOptions[];
}

/** A step, and those that the same script ran before it, which may have left files in the checkout. */
export interface Experiment extends Step {
  earlier: Step[];
}

/** `name` tells a cluster that these are new jobs, though they do what others did. */
export async function repeatAtHead(trial: Trial, experiment: Experiment, name: string): Promise<SuiteResult> {
  const checkout = await trial.variant(trial.head.tree);
  const run = ({ project, jobs }: Step): Promise<SuiteResult> =>
    runJobs(
      checkout,
      project,
      jobs.map((job) => ({ ...job, attempt: name })),
    );
  for (const step of experiment.earlier) await run(step);
  const result = await run(experiment);
  await checkout.close();
  return result;
}

/** Undefined where the change adds the project. */
export async function repeatAtBase(trial: Trial, experiment: Experiment): Promise<SuiteResult | undefined> {
  if (!experiment.project.atBase) return undefined;
  const checkout = await trial.base();
  const moved = (ids: string[] | undefined): string[] | undefined =>
    ids?.map(trial.changes.idAtBase).filter((id) => checkout.tree.files.has(testFileOf(id)));
  let result: SuiteResult | undefined;
  for (const { project, jobs } of [...experiment.earlier, experiment]) {
    const like = jobs.map(({ ids, except, order, measure }) => {
      return { ids: moved(ids), except: moved(except), order: moved(order), measure: moved(measure), attempt: "base" };
    });
    result = project.atBase && (await runJobs(checkout, project.atBase, like));
  }
  await checkout.close();
  return result;
}
