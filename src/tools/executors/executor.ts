export interface Job {
  /** The program and its arguments. No shell is involved unless the first one is a shell. */
  command: string[];
  cwd: string;
  /** Added to whatever the executor itself provides. */
  env?: Record<string, string>;
  /** Folders searched for programs before, and after, the executor's own `PATH`. */
  path?: { first: string[]; last: string[] };
  /** Folders that the job needs, at these same paths. What it writes to `writable` is there when `run` returns. */
  writable?: string[];
  readable?: string[];
  /** All that an isolated job can reach: package registries as URLs, services as `host:port`. */
  network?: { registries?: string[]; services?: string[] };
  memoryBytes?: number;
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

/** Runs a change's own commands. A crash or a timeout is an outcome; only an aborted signal is an exception. */
export interface Executor {
  name: string;
  /** Jobs run as the user, with the user's variables and files, so what the user has installed can serve them. */
  usersOwn?: boolean;
  run(job: Job): Promise<JobOutcome>;
}
