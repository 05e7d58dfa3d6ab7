import { option } from "../conditions.ts";
import { elementOf, keyOf } from "../engine/operators.ts";
import { partOf } from "../engine/taint.ts";
import type { CallSite, Value } from "../engine/value.ts";
import type { Selector } from "./schema.ts";

export type Pick = (site: CallSite) => Value | undefined;

function start(word: string): Pick {
  if (word === "receiver") return ({ receiver }) => receiver;
  if (word === "all") return ({ args, keywords }) => ({ items: [...args, ...(keywords?.values() ?? [])] });
  if (word === "keywords") return ({ keywords }) => keywords && { ...keywords.get("**"), fields: keywords };
  return /^-?\d+$/.test(word) ? ({ args }) => args.at(Number(word)) : (site) => option(site, word);
}

function inside(value: Value | undefined, key: string): Value | undefined {
  if (!value) return undefined;
  if (key === "[]") return elementOf(value);
  if (key === "<keys>") return keyOf(value);
  const listed = value.fields?.get(key) ?? value.items?.[Number(key)];
  return listed ?? (value.taints?.some(({ text }) => !text) ? { taints: partOf(value.taints, key) } : undefined);
}

function one(spelled: string): Pick {
  const rest = /^(\d+)\.\.\.$/.exec(spelled);
  if (rest) return ({ args }) => ({ items: args.slice(Number(rest[1])) });
  const [word = "", ...keys] = spelled.replace(/\.\.\.$/, "").split(".");
  const first = start(word);
  return (site) => keys.reduce(inside, first(site));
}

/** `0.headers.Location|url`: the first of the choices that the call is given. */
export function select(selector: Selector): Pick {
  const choices = String(selector)
    .split("|")
    .map((choice) => one(choice.trim()));
  return (site) => choices.reduce<Value | undefined>((found, choice) => found ?? choice(site), undefined);
}

/** Several selectors make a list. One that ends in `...` gives each of its items. */
export function selectEach(selectors: Selector[]): (site: CallSite) => Value[] {
  const picks = selectors.map((selector) => [select(selector), String(selector).endsWith("...")] as const);
  return (site) =>
    picks.flatMap(([pick, spreads]) => {
      const value = pick(site);
      if (!value || !spreads) return value ?? [];
      return value.items ? [...value.items, ...(value.element ? [value.element] : [])] : [elementOf(value)];
    });
}

export function selectAll(selectors: Selector | Selector[]): Pick {
  if (!Array.isArray(selectors)) return select(selectors);
  const each = selectEach(selectors);
  return (site) => ({ items: each(site) });
}
