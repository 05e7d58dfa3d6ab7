import { hasMarkup, isMarked, looksLikeSql, mentions, spelling } from "../conditions.ts";
import type { Hooks, Test } from "../engine/model.ts";
import type { Value } from "../engine/value.ts";
import { isContainer, shapeOf, taintsIn } from "../engine/values.ts";
import type { Condition, KINDS } from "./schema.ts";
import { select } from "./select.ts";

const IS_KIND: Record<(typeof KINDS)[number], (value: Value) => boolean> = {
  given: () => true,
  constant: ({ constant }) => constant !== undefined,
  function: ({ closure }) => closure !== undefined,
  container: isContainer,
  instance: ({ instanceOf }) => instanceOf !== undefined,
  input: (value) => taintsIn(value).length > 0,
  sql: looksLikeSql,
  markup: hasMarkup,
};

export const regexOf = (source: string): RegExp =>
  source.startsWith("(?i)") ? new RegExp(source.slice(4), "i") : new RegExp(source);

export function hookNamed<Hook>(hooks: Record<string, Hook> | undefined, name: string): Hook {
  if (hooks && Object.hasOwn(hooks, name)) return hooks[name] as Hook;
  throw new Error(`"${name}" is not built in (there are: ${Object.keys(hooks ?? {}).join(", ")})`);
}

function valueTests({ is, kind, matches, text, marked }: Condition): ((value: Value) => boolean)[] {
  const [either, shape] = [matches, text].map((source) => source && regexOf(source));
  return [
    is && (({ constant }: Value) => is.some((each) => each === constant)),
    kind && IS_KIND[kind],
    either && ((value: Value) => either.test(value.name ?? "") || either.test(shapeOf(value))),
    shape && ((value: Value) => shape.test(shapeOf(value))),
    marked && ((value: Value) => isMarked(value, marked)),
  ].filter((test) => typeof test === "function");
}

/** Every key of a condition must hold. One about a value fails if the call is not given that value. */
export function compileCondition(condition: Condition, hooks: Hooks): Test {
  const inner = (each: Condition): Test => compileCondition(each, hooks);
  const tests: Test[] = condition.all?.map(inner) ?? [];
  const [pick, onValue] = [select(condition.of ?? 0), valueTests(condition)];
  if (onValue.length > 0)
    tests.push((site) => {
      const value = pick(site);
      return value !== undefined && onValue.every((test) => test(value));
    });
  const [spelled, mentioned] = [condition.spelled, condition.mentions].map((source) => source && regexOf(source));
  if (spelled) tests.push((site) => spelled.test(spelling(site)));
  if (mentioned) tests.push((_, within) => mentions(within, mentioned));
  if (condition.arguments !== undefined) tests.push(({ args }) => args.length === condition.arguments);
  if (condition.test) tests.push(hookNamed(hooks.tests, condition.test));
  const [any, not] = [condition.any?.map(inner), condition.not && inner(condition.not)];
  if (any) tests.push((site, within) => any.some((test) => test(site, within)));
  if (not) tests.push((site, within) => !not(site, within));
  return (site, within) => tests.every((test) => test(site, within));
}
