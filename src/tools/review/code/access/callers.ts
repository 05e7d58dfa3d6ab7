import type { FlowStep } from "../../../../contracts/review/findings.ts";
import { append } from "../../../../git/folders.ts";
import { oncePer } from "../../../../git/once-per.ts";
import { originOf, type Source, type Unit, type Use } from "./facts/facts.ts";
import { isPublicByNature, namesAdmin, soundsLikeCheck, strengthOf } from "./names.ts";
import type { Placed, Project } from "./project.ts";

export interface Step extends Placed {
  use: Use;
}

const MAX_STEPS = 4;
const MAX_CALLERS = 20;

const callersIn = oncePer((project: Project): Map<Unit, Step[]> => {
  const callers = new Map<Unit, Step[]>();
  for (const placed of project.units)
    for (const use of placed.unit.uses)
      for (const { unit } of project.resolve(use.callee, placed)) append(callers, unit, { ...placed, use });
  return callers;
});

/** Only administrators get here, and they may touch any record and field. */
export function isForAdmins(project: Project, placed: Placed): boolean {
  const places = [
    placed.file,
    placed.unit.owner ?? "",
    placed.unit.name,
    ...project.routesTo(placed.unit).map(({ path }) => path),
  ];
  const checks = project.inFrontOf(placed).filter(soundsLikeCheck);
  return placed.unit.asksAdmin || places.some(namesAdmin) || checks.some((check) => strengthOf(check) === 3);
}

/** The handler is for callers who have signed in. Where anyone may call, records have no owner to mind. */
export function isForUsers(project: Project, handler: Placed): boolean {
  const names = [handler.unit.name, ...project.routesTo(handler.unit).map(({ path }) => path)];
  if (names.some(isPublicByNature)) return false;
  return handler.unit.knowsUser || project.inFrontOf(handler).some((name) => project.isCheck(name, handler.file));
}

/**
 * The calls by which a request's data comes to `sources` of the last step, the handler's first. `accepts` says which
 * sources count on the way, and `passes` which steps let the data through.
 */
export function pathFromRequest(
  project: Project,
  steps: Step[],
  sources: Source[],
  rules: { accepts(source: Source): boolean; passes(step: Step, steps: Step[]): boolean },
): Step[] | undefined {
  const [step] = steps;
  if (!step || !rules.passes(step, steps) || isForAdmins(project, step)) return undefined;
  const origins = sources.filter(rules.accepts).map(originOf);
  if (origins.some((origin) => origin === "body" || origin === "request")) return steps;
  for (const caller of steps.length < MAX_STEPS
    ? (callersIn(project).get(step.unit) ?? []).slice(0, MAX_CALLERS)
    : []) {
    const { args } = caller.use;
    const given = origins
      .flatMap((at) => args[at] ?? args[step.unit.parameters[Number(at)] ?? ""] ?? [])
      .filter((each) => typeof each === "string");
    const path = given.length > 0 ? pathFromRequest(project, [caller, ...steps], given, rules) : undefined;
    if (path) return path;
  }
  return undefined;
}

export function flowOf(steps: Step[], first: string, last: string): FlowStep[] {
  const calls = steps.map(({ file, use }, at) => ({
    file,
    line: use.line,
    note: at === steps.length - 1 ? last : `passed to ${use.callee}`,
  }));
  const [{ file, unit }] = steps as [Step];
  return [{ file, line: unit.line, note: first }, ...calls];
}
