import { lastSegment } from "../../../../analysis/ir.ts";
import { append, folderOf } from "../../../../git/folders.ts";
import { oncePer } from "../../../../git/once-per.ts";
import type { Cover, Facts, Model, Route, Unit } from "./facts/facts.ts";
import { subjectOf } from "./facts/lookups.ts";
import type { IsListed } from "./guarded.ts";
import { soundsLikeCheck } from "./names.ts";

export interface Placed {
  file: string;
  unit: Unit;
}

export interface PlacedRoute {
  file: string;
  route: Route;
  handlers: Placed[];
}

/** More functions of one name than this are not told apart. */
const MAX_TARGETS = 3;
const MAX_DEPTH = 3;

const squeezed = (name: string): string =>
  name
    .toLowerCase()
    .replace(/[^a-z]/g, "")
    .replace(/s?(services?|controllers?|handlers?|routers?|routes|impl|table)?$/, "");

/** What a file is imported as: its name, or for an index its folder's. */
const stemsOf = (file: string): string[] =>
  file
    .replace(/\.\w{1,6}$/, "")
    .split("/")
    .slice(-2)
    .map(squeezed);

const stemOfImport = (specifier: string): string =>
  squeezed(
    specifier
      .replace(/(\/index)?\.[cm]?[jt]s$/, "")
      .split(specifier.includes("/") ? "/" : ".")
      .at(-1) ?? "",
  );

/** One language's files, joined by names. Imports are not resolved: a name's qualifier picks among its definitions. */
export class Project {
  readonly units: Placed[] = [];
  readonly routes: PlacedRoute[] = [];
  readonly covers: (Cover & { file: string })[] = [];
  private readonly named = new Map<string, Placed[]>();
  private readonly models = new Map<string, Model[]>();
  private readonly routesByUnit = new Map<Unit, Route[]>();

  constructor(
    readonly files: ReadonlyMap<string, Facts>,
    private readonly isListed: IsListed,
  ) {
    const byLine = new Map<string, Placed>();
    for (const [file, facts] of files) {
      for (const unit of facts.units) {
        const placed = { file, unit };
        this.units.push(placed);
        append(this.named, unit.name, placed);
        byLine.set(`${file}:${unit.line}`, placed);
      }
      for (const model of facts.models) append(this.models, subjectOf(model.name), model);
      for (const cover of facts.covers) this.covers.push({ ...cover, file });
    }
    for (const [file, { routes }] of files)
      for (const route of routes) {
        const { handler } = route;
        const handlers =
          typeof handler === "number"
            ? [byLine.get(`${file}:${handler}`) ?? []].flat()
            : this.resolve(handler, { file });
        this.routes.push({ file, route, handlers });
        for (const { unit } of handlers) append(this.routesByUnit, unit, route);
      }
  }

  /** The functions or classes that a dotted name may mean in a file. */
  resolve(name: string, from: { file: string; unit?: Unit }): Placed[] {
    const all = (this.named.get(lastSegment(name)) ?? []).filter(({ unit }) => unit !== from.unit);
    if (all.length === 0 || all.length > 500) return [];
    const qualifier = name.split(".").at(-2) ?? "";
    const specifier = this.importsOf(from.file).get(name.split(".")[0] ?? "");
    const hints = [squeezed(qualifier), stemOfImport(specifier ?? "")].filter(Boolean);
    const isLocal = /^(|this|self)$/.test(qualifier) && !specifier;
    const narrowings: ((each: Placed) => boolean)[] = [
      ({ file }) => isLocal && file === from.file,
      ({ file, unit }) => [squeezed(unit.owner ?? ""), ...stemsOf(file)].some((stem) => hints.includes(stem)),
      ({ file }) =>
        /controller|service/i.test(qualifier) &&
        file.toLowerCase().includes(/controller/i.test(qualifier) ? "controller" : "service"),
      ({ file }) => folderOf(file) === folderOf(from.file),
    ];
    let [targets, isNarrowed] = [all, false];
    for (const narrowing of narrowings) {
      const kept = targets.filter(narrowing);
      if (kept.length > 0) [targets, isNarrowed] = [kept, true];
    }
    // A name of one word, such as `get`, is as likely a library's.
    const isDistinct = /[a-z][A-Z_]/.test(lastSegment(name)) || qualifier === "";
    return targets.length <= MAX_TARGETS && (isNarrowed || isDistinct) ? targets : [];
  }

  private readonly importMaps = oncePer((facts: Facts) => new Map(facts.imports));

  importsOf(file: string): ReadonlyMap<string, string> {
    const facts = this.files.get(file);
    return facts ? this.importMaps(facts) : new Map();
  }

  routesTo(unit: Unit): Route[] {
    return this.routesByUnit.get(unit) ?? [];
  }

  private readonly calleesOf = oncePer((placed: Placed): Placed[] =>
    placed.unit.callees.flatMap((callee) => this.resolve(callee, placed)),
  );

  /** Whether a function, or one that it calls, passes `test`. */
  reaches(start: Placed, test: (unit: Unit) => boolean, depth = 2): boolean {
    return test(start.unit) || (depth > 0 && this.calleesOf(start).some((next) => this.reaches(next, test, depth - 1)));
  }

  /** Whether this decorator, middleware or base is a check: by its name, or because it refuses requests. */
  isCheck(name: string, file: string): boolean {
    if (this.isListed(name) || soundsLikeCheck(name)) return true;
    return this.resolve(name, { file }).some(
      ({ unit }) => (unit.refuses && unit.knowsCaller) || unit.applied.some(soundsLikeCheck),
    );
  }

  /** What stands in front of a function on its class, and on that class's bases. */
  appliedByClass({ file, unit }: Placed): string[] {
    const names: string[] = [];
    let level = unit.owner ? [unit.owner] : unit.applied;
    for (let depth = 0; depth < MAX_DEPTH; depth++) {
      level = [...new Set(level)].flatMap((name) => this.resolve(name, { file })).flatMap((each) => each.unit.applied);
      names.push(...level);
    }
    return names;
  }

  /** All that stands in front of a function, on any route. */
  inFrontOf(placed: Placed): string[] {
    const routed = this.routesTo(placed.unit).flatMap((route) => [...route.applied, ...route.inherited]);
    return [...placed.unit.applied, ...this.appliedByClass(placed), ...routed, ...this.coversOf(placed.file, false)];
  }

  /** The checks that other files put in front of this one's routes. */
  coversOf(file: string, withGlobal: boolean): string[] {
    const stems = stemsOf(file);
    return this.covers.flatMap((cover) => {
      const mounted = cover.mounted.flatMap((name) => [
        name,
        name.split(".")[0] ?? "",
        this.importsOf(cover.file).get(name) ?? "",
      ]);
      const covers =
        mounted.length === 0
          ? withGlobal && cover.file !== file
          : mounted.some((name) => name && stems.includes(stemOfImport(name)));
      return covers ? cover.applied : [];
    });
  }

  /** The models of this name as one, with the fields that they inherit. */
  model(name: string, needsTable: boolean, depth = MAX_DEPTH): Model | undefined {
    const all = (this.models.get(subjectOf(name)) ?? []).map((model) => {
      const bases = depth > 0 ? model.bases.flatMap((base) => this.model(base, false, depth - 1) ?? []) : [];
      return {
        ...model,
        fields: [model, ...bases].flatMap(({ fields }) => fields),
        isTable: [model, ...bases].some(({ isTable }) => isTable),
      };
    });
    const usable = all.filter(({ isTable }) => isTable || !needsTable);
    const exact = usable.filter((model) => model.name === name);
    const fitting = exact.length > 0 ? exact : usable;
    const [first] = fitting;
    return first && { ...first, fields: [...new Set(fitting.flatMap(({ fields }) => fields))] };
  }
}
