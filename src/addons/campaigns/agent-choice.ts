import { isDeepStrictEqual } from "node:util";
import { type AgentRoster, type AgentSetup, GATEWAY_MODEL } from "../../config/agents.ts";
import type { AgentChoice } from "../../contracts/campaigns/charter.ts";
import { InputError } from "../../contracts/common/errors.ts";

/** Without the credentials that a URL may hold. */
export function endpointOf(baseUrl: string): string {
  const { origin, pathname } = new URL(baseUrl);
  return origin + pathname;
}

/** With no name: the gateway's own model, or else the roster's first agent. */
export function chooseAgent(roster: AgentRoster, name: string = [...roster.keys()][0] ?? GATEWAY_MODEL): AgentChoice {
  const setup = roster.get(name);
  if (roster.size === 0) throw new InputError("The gateway has no agent: set MODEL_NAME, or list one in agents.yaml.");
  if (!setup) throw new InputError(`The gateway has no agent "${name}". It has: ${[...roster.keys()].join(", ")}.`);
  if (setup.kind !== "model") return { name, substrate: setup.kind };
  return { name, substrate: "model", model: setup.config.name, endpoint: endpointOf(setup.config.baseUrl) };
}

/** Nobody stands in for an agent that is gone or has changed: the stand-in could be a hosted model. */
export function setupFor(roster: AgentRoster, choice: AgentChoice): AgentSetup {
  if (isDeepStrictEqual(chooseAgent(roster, choice.name), choice)) return roster.get(choice.name) as AgentSetup;
  throw new InputError(`The agent "${choice.name}" is no longer the one that this campaign was created with.`);
}
