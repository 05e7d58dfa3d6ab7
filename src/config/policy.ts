import Type from "typebox";
import type { Transition } from "../contracts/change/event.ts";
import { InputError } from "../contracts/common/errors.ts";
import type { Violation } from "../contracts/common/validate.ts";
import { Policy, type Rung } from "../contracts/settings/policy.ts";
import { parseYamlFile } from "./yaml-file.ts";

export const PolicyFile = Type.Omit(Policy, ["first_rung"], { additionalProperties: false });
const ARROW = /->|→/;

/** Environment names ignore letter case. */
export function environmentName(name: string): string {
  return name.trim().toLowerCase();
}

export function transitionKey({ from_env, to_env }: Transition): string {
  return `${environmentName(from_env)}->${environmentName(to_env)}`;
}

function transitionOf(key: string): Transition {
  const [from_env = "", to_env = ""] = key.split(ARROW).map(environmentName);
  return { from_env, to_env };
}

export function firstRung(policy: Policy): Transition {
  return transitionOf(policy.first_rung);
}

export function rungFor(policy: Policy, transition: Transition): Rung | undefined {
  return policy.transitions[transitionKey(transition)];
}

function keyViolation({ transitions }: Pick<Policy, "transitions">): Violation | undefined {
  const seen = new Set<string>();
  for (const key of Object.keys(transitions)) {
    const path = ["transitions", key];
    const names = key.split(ARROW).map(environmentName);
    if (names.length !== 2 || names.includes("")) return { path, message: `must be named like "dev->test"` };
    if (seen.has(names.join("->"))) return { path, message: "is listed twice (names ignore letter case)" };
    seen.add(names.join("->"));
  }
  return undefined;
}

export function parsePolicyFile(name: string, text: string): Policy {
  const file = parseYamlFile(name, text, PolicyFile, keyViolation);
  const rungs = Object.entries(file.transitions).map(
    ([key, rung]) => [transitionKey(transitionOf(key)), rung] as const,
  );
  return { ...file, transitions: Object.fromEntries(rungs), first_rung: rungs[0]?.[0] ?? "" };
}

/** An end that is left out comes from the policy's transition that has the other. */
export function transitionBetween(policy: Policy, { from, to }: { from?: string; to?: string }): Transition {
  const [source, target] = [from, to].map((name) => name && environmentName(name));
  if (source === "" || target === "") throw new InputError("--from and --to need the name of an environment.");
  if (source && target) return { from_env: source, to_env: target };
  const listed = Object.keys(policy.transitions).map((key) => key.split("->"));
  const [from_env, to_env] = listed.find((ends) => (source ? ends[0] === source : ends[1] === target)) ?? [];
  const first = firstRung(policy);
  return { from_env: source ?? from_env ?? first.from_env, to_env: target ?? to_env ?? first.to_env };
}
