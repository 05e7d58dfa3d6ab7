export interface Job {
  /** The program and its arguments. No shell is involved unless the first one is a shell. */
  command: string[];
  cwd: string;
  /** Added to whatever the executor itself provides. */
  env?: Record<string, string>;
  timeoutMs: number;
  signal: AbortSignal;
}

export interface JobOutcome {
  /** Null when the job was ended by a signal or never started. */
  exitCode: number | null;
  timedOut: boolean;
  /** The end of what it printed. */
  output: string;
}

/** Runs a change's own commands. A crash or a timeout is an outcome, not an exception. */
export interface Executor {
  name: string;
  run(job: Job): Promise<JobOutcome>;
}
