import { asPage, isAnything, isBuilt, optionsOf, programOf, splicesValue } from "../conditions.ts";
import type { Hooks, Sink } from "../engine/model.ts";
import { concatenate, format } from "../engine/text.ts";
import type { Value } from "../engine/value.ts";
import { UNKNOWN } from "../engine/values.ts";
import type { Entry, VIEWS } from "./schema.ts";
import { type Pick, select, selectEach } from "./select.ts";
import { compileCondition, hookNamed } from "./when.ts";

const UNTRACED = { any: isAnything, built: isBuilt, sql: splicesValue };

/** What of the chosen arguments can do harm. */
const VIEW: Record<(typeof VIEWS)[number], (values: Value[]) => Value | undefined> = {
  page: (values) => ({ items: values.flatMap((value) => asPage(value) ?? []) }),
  program: ([program, ...rest]) => programOf(program, rest),
  options: ([program, ...rest]) => optionsOf(program, rest),
  text: concatenate,
  format: ([template = UNKNOWN, ...rest]) => format(template, rest),
};

/** Where every argument goes by keyword, the first parameter is nearly always written first. */
const firstKeyword: Pick = ({ keywords }) => {
  const [name, value] = keywords?.entries().next().value ?? [];
  return name === "**" ? undefined : value;
};

function inputOf({ argument = 0, as: view, picks }: Entry<"sinks">, hooks: Hooks): Pick {
  if (picks) return hookNamed(hooks.picks, picks);
  if (Array.isArray(argument)) {
    const each = selectEach(argument);
    return view ? (site) => VIEW[view](each(site)) : (site) => ({ items: each(site) });
  }
  const [pick, isFirst] = [select(argument), /^0(\||$)/.test(String(argument))];
  return (site) => {
    const value = pick(site) ?? (isFirst ? firstKeyword(site) : undefined);
    return value && view ? VIEW[view]([value]) : value;
  };
}

export function compileSink(entry: Entry<"sinks">, hooks: Hooks): Sink {
  return {
    call: entry.call,
    input: inputOf(entry, hooks),
    when: entry.when && compileCondition(entry.when, hooks),
    untraced: entry.untraced && UNTRACED[entry.untraced],
  };
}
