import type { BaseCheckpointSaver } from "@langchain/langgraph";
import type { Environment } from "../config/environment.ts";
import type { RunDocument, StageProgress } from "../contracts/decision/run-document.ts";
import type { Executor } from "../executors/executor.ts";
import type { Workspace } from "../tools/change/workspace.ts";
import type { EnvironmentHistory } from "../tools/context/history.ts";
import type { Scanner } from "../tools/review/scanner.ts";

/** All that differs between a run in a terminal and one on the gateway. */
export interface GraphPorts {
  workspace: Workspace;
  environment: Environment;
  executor: Executor;
  history?: EnvironmentHistory;
  /** With one, a run that was cut short resumes from its last finished stage. */
  checkpointer?: BaseCheckpointSaver;
  /** Outside scanners, run on each shard beside the built-in ones. */
  reviewers?: Scanner[];
  /** By stage name, in place of its own time limit. */
  stageLimitsMs?: Record<string, number>;
  /** Awaited as each stage starts and ends; `written` holds the contracts that it wrote. May repeat on a resume. */
  onProgress?(progress: StageProgress, written: Partial<RunDocument>): void | Promise<void>;
  /** Receives the decided run. If it throws, so does the run. May repeat on a resume. */
  sink?(document: RunDocument): Promise<void>;
  /** The event's text quoted a secret that only the change reveals. Called before any stage. */
  onMasked?(text: { title: string; description: string }): Promise<void>;
}
