import type { Behaviour, Hooks, Place } from "../engine/model.ts";
import type { Hazard } from "../engine/taint.ts";
import { WEAKNESSES, type WeaknessId } from "../weaknesses.ts";
import type { Entry, Selector } from "./schema.ts";
import { select, selectAll, selectEach } from "./select.ts";
import { compileCondition, hookNamed } from "./when.ts";

/** Input pollutes a prototype by the key that it picks, so that is what a sanitiser clears. */
export const hazardsOf = (weaknesses: WeaknessId[]): Hazard[] =>
  weaknesses.flatMap((id) => (id === "prototype-pollution" ? "prototype" : (WEAKNESSES[id].hazard ?? [])));

const allOr = (weaknesses: WeaknessId[] | "all" | undefined): Hazard[] | "all" | undefined =>
  Array.isArray(weaknesses) ? hazardsOf(weaknesses) : weaknesses;

const optional = <Given, Made>(given: Given | undefined, make: (given: Given) => Made): Made | undefined =>
  given === undefined ? undefined : make(given);

export function compileSanitiser({ clears, throws, when }: Entry<"sanitisers">, hooks: Hooks): Behaviour {
  return {
    clears: allOr(clears),
    asserts: throws ? allOr(clears) : undefined,
    when: when && compileCondition(when, hooks),
  };
}

export function compileCheck({ tests, asserts, argument, when }: Entry<"checks">, hooks: Hooks): Behaviour {
  if (!tests === !asserts) throw new Error("needs either tests or asserts");
  return {
    tests: allOr(tests),
    asserts: allOr(asserts),
    subject: optional(argument, select),
    when: when && compileCondition(when, hooks),
  };
}

function handedCall(calls: NonNullable<Entry<"summaries">["calls"]>): Behaviour["calls"] {
  const [callee, args, keywords] = [select(calls.function), selectEach(calls.with ?? []), calls.keywords];
  const named = optional(keywords, select);
  return (site) => ({ callee: callee(site), args: args(site), keywords: named?.(site)?.fields });
}

function placeOf(place: { in: Place["space"]; under?: Selector; key?: string }): Place {
  const { key } = place;
  return { space: place.in, under: key === undefined ? optional(place.under, select) : () => ({ constant: key }) };
}

export function compileSummary(entry: Entry<"summaries">, hooks: Hooks): Behaviour {
  const { call: _, when, builtin, from, returns, resolves, calls, saves, loads, ...plain } = entry;
  const { as_method, leaves_out, stands_for_whole, ...same } = plain;
  const own: Behaviour = {
    ...same,
    asMethod: as_method,
    leavesOut: allOr(leaves_out),
    standsForWhole: stands_for_whole,
    clears: resolves ? ["unnormalized"] : undefined,
    from: optional(from, selectAll),
    returns: optional(returns, select),
    calls: calls && handedCall(calls),
    maps: calls?.maps,
    saves: saves && { ...placeOf(saves), value: selectEach([saves.value].flat()) },
    loads: loads && { ...placeOf(loads), into: optional(loads.into, select) },
    when: when && compileCondition(when, hooks),
  };
  const given = Object.entries(own).filter(([, value]) => value !== undefined);
  return { ...(builtin ? hookNamed(hooks.summaries, builtin) : {}), ...Object.fromEntries(given) };
}
