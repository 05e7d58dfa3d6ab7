import { isDeepStrictEqual } from "node:util";
import { type AgentRoster, type AgentSetup, GATEWAY_MODEL } from "../config/agents.ts";
import type { Casting } from "../contracts/campaigns/charter.ts";
import { InputError } from "../contracts/errors.ts";

/** Without the credentials that a URL may hold. */
export function endpointOf(baseUrl: string): string {
  const { origin, pathname } = new URL(baseUrl);
  return origin + pathname;
}

/** With no name: the gateway's own model, or else the roster's first agent. */
export function cast(roster: AgentRoster, name: string = [...roster.keys()][0] ?? GATEWAY_MODEL): Casting {
  const setup = roster.get(name);
  if (roster.size === 0) throw new InputError("The gateway has no agent: set MODEL_NAME, or list one in agents.yaml.");
  if (!setup) throw new InputError(`The gateway has no agent "${name}". It has: ${[...roster.keys()].join(", ")}.`);
  if (setup.substrate !== "model") return { name, substrate: setup.substrate };
  return { name, substrate: "model", model: setup.config.name, endpoint: endpointOf(setup.config.baseUrl) };
}

/** Nobody stands in for an agent that is gone or has changed: the stand-in could be a hosted model. */
export function setupFor(roster: AgentRoster, casting: Casting): AgentSetup {
  if (isDeepStrictEqual(cast(roster, casting.name), casting)) return roster.get(casting.name) as AgentSetup;
  throw new InputError(`The agent "${casting.name}" is no longer the one that this campaign was created with.`);
}
