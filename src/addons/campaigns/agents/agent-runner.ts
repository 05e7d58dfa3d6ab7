import type { AgentSetup } from "../../../config/agents.ts";
import type { ToolServer } from "../ports.ts";
import type { TurnContext } from "../tools/turn-context.ts";

export class BudgetSpent extends Error {
  override readonly name = "BudgetSpent";
}

export interface TurnOrder extends TurnContext {
  assignment: string;
  tools: ToolServer;
  tokensLeft: number;
  /** Records the turn's tokens so far. Throws `BudgetSpent` when the campaign has none left. */
  charge(tokens: number): Promise<void>;
}

/** Plays one turn, acting only through the tools. It returns the agent's last words, or throws why it failed. */
export type AgentRunner<Name extends AgentSetup["kind"]> = (
  setup: Extract<AgentSetup, { kind: Name }>,
  order: TurnOrder,
) => Promise<string>;
