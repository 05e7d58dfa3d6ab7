import type { AgentRoster } from "../../config/agents.ts";
import type { Environment } from "../../config/environment.ts";
import type { AgentTool } from "../../contracts/api/agent-tool.ts";
import type { Board } from "../../contracts/campaigns/board.ts";
import type { Charter } from "../../contracts/campaigns/charter.ts";
import type { Db } from "../../db/connection/transaction.ts";
import type { Conditions } from "../../db/schema/campaigns.ts";
import type { Executor } from "../../executors/executor.ts";
import type { Repository } from "../../git/repository.ts";
import type { OpenLedger } from "./ledger.ts";

/** One turn's tools, served over MCP to whoever holds the token. */
export interface ToolServer {
  url: string;
  token: string;
  close(): Promise<void>;
}

interface Publication {
  commit: string;
  branch: string;
  title: string;
  /** Markdown. */
  body: string;
}

/** What campaigns need of the gateway, for one campaign's repository. */
export interface CampaignPorts {
  db: Db;
  environment: Environment;
  roster: AgentRoster;
  /** Where runs execute. */
  executor: Executor;
  /** Where agents' own commands do, whichever executor the runs have. Rejects where there can be none. */
  sandbox(): Promise<Executor>;
  serveTools(tools: AgentTool[]): Promise<ToolServer>;
  /** Lends the repository, with the charter's commits in it. */
  withRepository<Result>(
    charter: Charter,
    signal: AbortSignal,
    work: (repo: Repository) => Promise<Result>,
  ): Promise<Result>;
  /** Pushes the branch, and returns the address of its pull request if the host has them. It may be repeated. */
  publish(charter: Charter, repo: Repository, publication: Publication, signal: AbortSignal): Promise<string | null>;
}

/** What the work on one task is handed. */
export interface TaskContext extends CampaignPorts {
  id: string;
  /** As it stood when the task was claimed. */
  board: Board;
  conditions: Conditions;
  repo: Repository;
  /** Aborts when the task is no longer called for, or no longer this worker's. */
  signal: AbortSignal;
  /** Throws, with nothing written, once that is so. */
  write<Result>(work: (ledger: OpenLedger) => Promise<Result>): Promise<Result>;
}
