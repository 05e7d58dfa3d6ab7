import type { AgentSetup } from "../../config/agents.ts";
import { playCommand } from "./command.ts";
import { playModel } from "./model.ts";
import { playScript } from "./script.ts";
import type { Substrate, TurnOrder } from "./substrate.ts";

const SUBSTRATES: { [Name in AgentSetup["substrate"]]: Substrate<Name> } = {
  model: playModel,
  command: playCommand,
  script: playScript,
};

export function play(setup: AgentSetup, order: TurnOrder): Promise<string> {
  return SUBSTRATES[setup.substrate](setup as never, order);
}
