import type { Violation } from "../../contracts/common/validate.ts";
import { SHARED_SUMMARIES, SHARED_TESTS } from "../conditions.ts";
import type { Behaviour, Hooks, LanguageModel, Model, Render, Sink, Source } from "../engine/model.ts";
import { patternTable } from "../engine/patterns.ts";
import type { Rule } from "../engine/sheet.ts";
import { WEAKNESSES, type WeaknessId } from "../weaknesses.ts";
import { compileParameter } from "./parameters.ts";
import { compileContextEntry, compileRender, withRenderedResults } from "./renders.ts";
import type { Entry, Library } from "./schema.ts";
import { compileSink } from "./sinks.ts";
import { compileCheck, compileSanitiser, compileSummary, hazardsOf } from "./summaries.ts";
import { compileCondition, regexOf } from "./when.ts";

/** The library whose fixes serve every other that gives none. */
const STANDARD = "standard";

const hooksOf = ({ hooks = {} }: LanguageModel): Hooks => ({
  ...hooks,
  tests: { ...SHARED_TESTS, ...hooks.tests },
  summaries: { ...SHARED_SUMMARIES, ...hooks.summaries },
});

function compileSource({ many, text_fields, except = [], ...same }: Entry<"sources">): Source {
  return {
    ...same,
    whole: many,
    except: hazardsOf(except),
    textFields: text_fields ? regexOf(text_fields) : undefined,
  };
}

function compileBan({ id, call, when, message, severity = "high" }: Entry<"banned">, hooks: Hooks): [Rule, Sink] {
  return [
    { weakness: "banned-call", fix: message, ban: { id, severity } },
    { call, when: when && compileCondition(when, hooks) },
  ];
}

const COMPILERS = {
  sources: compileSource,
  parameters: compileParameter,
  sinks: compileSink,
  sanitisers: compileSanitiser,
  checks: compileCheck,
  summaries: compileSummary,
  renders: compileRender,
  context_entries: compileContextEntry,
  banned: compileBan,
};

function namesFault(entry: object): string | undefined {
  const { call, name = call } = entry as { call?: string; name?: string };
  if (name === undefined) return undefined;
  if (name.split("{").length !== name.split("}").length) return "has a { or a } too many";
  return name.split(/\s/).some((each) => each.lastIndexOf("*") > each.lastIndexOf("."))
    ? "may have a * only before its last dot"
    : undefined;
}

/** What the schema cannot say of a library's file. */
export function faultIn(library: Library, language: LanguageModel): Violation | undefined {
  for (const [key, compile] of Object.entries(COMPILERS)) {
    for (const [at, entry] of (library[key as keyof typeof COMPILERS] ?? []).entries()) {
      try {
        const message = namesFault(entry);
        if (message) throw new Error(message);
        compile(entry as never, hooksOf(language));
      } catch (error) {
        return { path: [key, String(at)], message: (error as Error).message };
      }
    }
  }
  const ids = [...Object.keys(WEAKNESSES), ...(library.banned ?? []).map(({ id }) => id)];
  const stray = Object.keys(library.examples ?? {}).find((id) => !ids.includes(id));
  return stray
    ? { path: ["examples", stray], message: "is neither a weakness nor a banned call of this file" }
    : undefined;
}

/** The calls that a library says anything of. */
function callsIn({
  sources = [],
  sinks = [],
  sanitisers = [],
  checks = [],
  summaries = [],
  banned = [],
}: Library): string[] {
  const results = sources.flatMap(({ name }) => name.split(/\s+/).filter((each) => each.endsWith("()")));
  return [
    ...results.map((name) => name.slice(0, -2)),
    ...[sinks, sanitisers, checks, summaries, banned].flat().map(({ call }) => call),
  ];
}

/** The tables that the engine looks names up in. Of two summaries of one call, the earlier library's counts. */
export function compileModel(language: LanguageModel, builtIn: Library[], team: Library[] = []): Model {
  const libraries = [...team, ...builtIn];
  const hooks = hooksOf(language);
  const standardFixes = libraries.find(({ library }) => library === STANDARD)?.fixes;
  const ruleOf = (weakness: WeaknessId, library?: Library): Rule => ({
    weakness,
    fix: library?.fixes?.[weakness] ?? standardFixes?.[weakness] ?? "",
  });
  const all = <Item>(read: (library: Library) => Item[] | undefined): Item[] =>
    libraries.flatMap((library) => read(library) ?? []);

  const sinks = all((library): [Rule, Sink][] => [
    ...(library.sinks ?? []).map((entry): [Rule, Sink] => [ruleOf(entry.weakness, library), compileSink(entry, hooks)]),
    ...(library.banned ?? []).map((entry) => compileBan(entry, hooks)),
  ]);
  const behaviours = all(({ sanitisers = [], checks = [], summaries = [] }): [string, Behaviour][] => [
    ...sanitisers.map((entry): [string, Behaviour] => [entry.call, compileSanitiser(entry, hooks)]),
    ...checks.map((entry): [string, Behaviour] => [entry.call, compileCheck(entry, hooks)]),
    ...summaries.map((entry): [string, Behaviour] => [entry.call, compileSummary(entry, hooks)]),
  ]);
  const followsLocal = libraries.some(({ origins }) => origins?.includes("local"));
  const isFollowed = ({ origin }: { origin?: string }): boolean => followsLocal || origin !== "local";
  const records = all((library) => library.records);
  const names = (patterns: (string | undefined)[]): ((name: string) => boolean) => {
    const table = patternTable(patterns.flatMap((each): [string, true][] => (each ? [[each, true]] : [])));
    return (name) => table(name).length > 0;
  };

  const rendersOf = patternTable(
    all(({ renders }) => renders?.map((entry): [string, Render] => [entry.call, compileRender(entry, hooks)])),
  );

  return {
    ...language,
    ruleOf,
    rendersOf,
    returnsTo: withRenderedResults(language, rendersOf),
    contextEntriesOf: patternTable(
      all((library) => library.context_entries).map((entry) => [entry.call, compileContextEntry(entry)]),
    ),
    describesOwn: team.length > 0 ? names(team.flatMap(callsIn)) : undefined,
    aliasesOf: patternTable(all(({ aliases }) => aliases?.map(({ name, as }): [string, string] => [name, as]))),
    sourcesOf: patternTable(
      all(({ sources }) =>
        sources?.filter(isFollowed).map((each): [string, Source] => [each.name, compileSource(each)]),
      ),
    ),
    parameterRules: all(({ parameters }) => parameters?.filter(isFollowed).map(compileParameter)),
    behavioursOf: patternTable(behaviours),
    sinksOf: patternTable(sinks.map((pair) => [pair[1].call, pair])),
    isShared: names(all(({ shared }) => shared)),
    isRecordBase: names(records.map((each) => each.extends)),
    isRecordDecorator: names(records.map((each) => each.decorated)),
  };
}
