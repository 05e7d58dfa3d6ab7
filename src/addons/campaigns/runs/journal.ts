import type { BodyOf } from "../../../contracts/campaigns/entries.ts";
import { jobsOf, saveJob } from "../../../db/campaigns/campaigns.ts";
import type { Job, JobOutcome, Loss } from "../../../executors/executor.ts";
import type { TaskContext } from "../ports.ts";

export type Report = Pick<BodyOf<"result">, "outcome"> & Partial<BodyOf<"result">> & { summary: string };

/** One run's record of its jobs, which outlives its worker. */
export interface Journal {
  /** A job that was submitted under this key before is looked for, and never submitted again. */
  run(key: string, job: Job): Promise<JobOutcome>;
  sampleOf(key: string): number | undefined;
  keepSample(key: string, sample: number): Promise<void>;
  jobIds(): string[];
}

export async function openJournal({ db, id, executor }: TaskContext, run: number): Promise<Journal> {
  const jobs = new Map((await jobsOf(db, id, run)).map((job) => [job.key, job]));
  const save = (key: string, job_id: string, sample: number | null): Promise<void> => {
    const row = { campaign_id: id, run, key, job_id, sample };
    jobs.set(key, row);
    return saveJob(db, row);
  };
  return {
    run: (key, job) =>
      executor.run({
        ...job,
        key: `campaign/${id}/${run}/${key}`,
        resume: jobs.has(key),
        onSubmitted: (jobId) => save(key, jobId, null),
      }),
    sampleOf: (key) => jobs.get(key)?.sample ?? undefined,
    keepSample: (key, sample) => save(key, jobs.get(key)?.job_id ?? "", sample),
    jobIds: () => [...jobs.values()].map(({ job_id }) => job_id),
  };
}

export function reportLoss({ reason, detail }: Loss): Report {
  return reason === "vanished"
    ? { outcome: "unknown", summary: "A job vanished, so what it found is not known.", details: [detail] }
    : { outcome: "unexecuted", summary: `A job could not run: ${reason.replaceAll("_", " ")}.`, details: [detail] };
}
