import type { AgentSetup } from "../../../config/agents.ts";
import type { AgentRunner, TurnOrder } from "./agent-runner.ts";
import { playCommand } from "./command.ts";
import { playModel } from "./model.ts";
import { playScript } from "./script.ts";

const RUNNERS: { [Name in AgentSetup["kind"]]: AgentRunner<Name> } = {
  model: playModel,
  command: playCommand,
  script: playScript,
};

export function play(setup: AgentSetup, order: TurnOrder): Promise<string> {
  return RUNNERS[setup.kind](setup as never, order);
}
