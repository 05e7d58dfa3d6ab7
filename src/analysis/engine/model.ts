import type { FunctionIr, Ir, Parameter } from "../ir.ts";
import type { WeaknessId } from "../weaknesses.ts";
import { type PatternTable, patternTable } from "./patterns.ts";
import type { Check, Hazard } from "./taint.ts";
import type { Class, Closure, Value } from "./values.ts";

/**
 * A call as a rule sees it. An assignment to a property is the call `object.property=` with the value, one to an
 * item is `object.[]=` with the value and the key, and an entry of a record is `record.key=`.
 */
export interface CallSite {
  name: string;
  receiver?: Value;
  args: Value[];
  keywords?: ReadonlyMap<string, Value>;
  node: Ir;
  line: number;
  end: number;
}

/** Calls a function of the code under review, and gives its result. */
export type Caller = (callee: Value, args: Value[]) => Value;

export interface Sink {
  call: string;
  /** The dangerous argument, by position and by keyword; the first if absent. A function may pick any value. */
  input?: [position: number, keyword?: string] | ((site: CallSite) => Value | undefined);
  when?: (site: CallSite, within?: FunctionIr) => boolean;
  /** Reported even with no traced source, when the input's text passes this test. */
  untraced?: (shape: string) => boolean;
}

export interface Rule {
  weakness: WeaknessId;
  fix: string;
  sinks: Sink[];
  /** Each example is the body of the language's sample handler, or a whole file if it starts with a line break. */
  fires: string[];
  quiet: string[];
}

/** What a call outside the repository does. One that is not listed returns nothing of its arguments. */
export interface Behaviour {
  /** The result holds the input in the arguments. A `part` of it is not all of it, so a check on it proves nothing. */
  passes?: "all" | "part";
  /** It holds the input, harmless for these. */
  clears?: Hazard[] | "all";
  /** A property: the part of the input that it holds is harmless for these. */
  leavesOut?: Hazard[] | "all";
  /** A property: a check on it is a check on all of the input. */
  standsForWhole?: boolean;
  /** It calls a function that it is handed, now or later. With `maps`, it returns a list of the results. */
  calls?: (site: CallSite) => Pick<CallSite, "args" | "keywords"> & { callee: Value | undefined };
  maps?: boolean;
  /** It undoes an encoding, and so any earlier escaping. */
  decodes?: boolean;
  /** It makes objects of text. */
  parses?: boolean;
  /** It joins its arguments with this. */
  joins?: string;
  /** It fills the holes in its first argument with the others. */
  formats?: boolean;
  /** It returns true, or returns at all, only for input that is harmless for these. */
  tests?: Hazard[] | "all";
  asserts?: Hazard[] | "all";
  /** It returns only if these hold. */
  ensures?: (site: CallSite) => Check[];
  /** Works out a result that none of the rest can describe. It tells `ensure` what holds once the call has returned. */
  result?: (site: CallSite, call: Caller, ensure: (checks: Check[]) => void) => Value;
  /** It returns its first argument, as far as we care. */
  wraps?: boolean;
  /** A `list` copies its argument, as does `keys`, but for a record's values; `items` is a list of its arguments. */
  makes?: "list" | "keys" | "items" | "record" | "buffer" | "regex";
  /** It does to its first argument what this method of text or lists does to its receiver. */
  asMethod?: string;
  /** It decodes into the argument at this position: the source that it `reads`, or else its other inputs. */
  fills?: number;
  reads?: string;
  /** Its result is followed, like input. */
  produces?: "random" | "digest";
  /** It leaves this mark on its receiver and its result. */
  marks?: string | ((site: CallSite) => string);
  /** It never returns. */
  exits?: boolean;
  /** The functions among its arguments handle requests. */
  registers?: boolean;
  when?: (site: CallSite) => boolean;
}

/** A function about to be analysed with no caller. */
export interface EntryPoint {
  fn: FunctionIr;
  path: string;
  decorators: CallSite[];
  registration?: CallSite;
  owner?: Class;
  /** The value of a parameter's type, if it has one. */
  typeOf(parameter: Parameter): Value | undefined;
  resolve(node: Ir): Value;
  /** Its type or its constraints leave no room for free text. */
  isNarrow(parameter: Parameter): boolean;
  /** The modules that its file imports. */
  imports: string[];
}

/** What a parameter holds: a framework's object by its name in the model, input, or what another handler returns. */
export type Seed =
  | { name: string }
  | { input: string; structured?: boolean; guessed?: boolean; segment?: boolean }
  | { provider: Closure; route: CallSite }
  | "harmless"
  | undefined;

interface Source {
  /** It may be an object, not only text. */
  structured?: boolean;
  /** Each input in it is text for certain. */
  text?: boolean;
  /** It is a collection of inputs. */
  whole?: boolean;
  /** It holds the fields that a form class declares; those whose type matches this are free text. */
  textFields?: RegExp;
  /** What it cannot do harm to. */
  except?: Hazard[];
}

/** All that the engine knows of one language and its frameworks. */
export interface LanguageModel {
  id: string;
  /** Other spellings of a name, replaced as soon as they appear. */
  aliases: Record<string, string>;
  sources: Record<string, Source>;
  behaviours: [string, Behaviour][];
  rules: Rule[];
  /** Types whose values cannot carry an injection. */
  harmlessTypes: RegExp;
  /** Types whose zero value is empty text to write to. */
  bufferTypes?: RegExp;
  /** Names that mark a framework object, which is worth following into any function. */
  frameworkObjects: RegExp;
  seeds(entry: EntryPoint): Seed[];
  /** What a route's registration or decorator makes sure of before its handler runs. */
  routeChecks?(route: CallSite, call: Caller): Check[];
  /** The sink that a function's result goes to. */
  returnsTo?(entry: EntryPoint): string | undefined;
  /** The name under which rules know an imported module. */
  moduleName(specifier: string): string;
  /** Python: `package.module` may be a file of its own. */
  hasSubmodules?: boolean;
  /** Go and Java: the files of a folder see each other's top-level names. */
  sharesFolderScope?: boolean;
  /** Java: a bare name may be a member of the enclosing class. */
  hasImplicitSelf?: boolean;
  /** JavaScript: `replace` with a string changes the first match only. */
  replacesOnce?: boolean;
}

export interface Model extends LanguageModel {
  aliasesOf: PatternTable<string>;
  sourcesOf: PatternTable<Source>;
  behavioursOf: PatternTable<Behaviour>;
  sinksOf: PatternTable<[Rule, Sink]>;
}

export function compileModel(model: LanguageModel): Model {
  const sinks = model.rules.flatMap((rule) =>
    rule.sinks.map((sink): [string, [Rule, Sink]] => [sink.call, [rule, sink]]),
  );
  return {
    ...model,
    aliasesOf: patternTable(Object.entries(model.aliases)),
    sourcesOf: patternTable(Object.entries(model.sources)),
    behavioursOf: patternTable(model.behaviours),
    sinksOf: patternTable(sinks),
  };
}
