import { lastSegment } from "../../../../analysis/ir.ts";
import { append, folderOf } from "../../../../git/folders.ts";
import type { PlacedFault } from "./faults.ts";
import { asksPermission, isPublicByNature, namesAdmin, soundsLikeCheck, soundsOpen, strengthOf } from "./names.ts";
import type { Placed, PlacedRoute, Project } from "./project.ts";

interface Judged extends PlacedRoute {
  /** Where its checks are written, or would be. */
  place: { file: string; line: number };
  own: string[];
  wide: string[];
  isPublic: boolean;
  changes: boolean;
}

const CHANGES = /^(save|delete|create|update|destroy|remove|insert|commit|bulk_\w{1,9})$/i;
const READS_DATA =
  /objects|query|find|select|(^|\.)(db|prisma)\.|repo|service|store|storage|dao|database|_or_404|read|\.get[A-Z]/i;
const IN_BODY = "a permission test";
/** A group of fewer routes is judged with the rest of its folder. */
const MIN_GROUP = 3;

function judged(project: Project, placed: PlacedRoute): Judged {
  const { file, route, handlers } = placed;
  const [handler] = handlers;
  const checks = (names: string[], where: string): string[] =>
    [...new Set(names)].filter((name) => project.isCheck(name, where));
  const inBody = ({ unit }: Placed): string[] => {
    const named = unit.callees.map(lastSegment).filter((name) => asksPermission(name) || soundsLikeCheck(name));
    return unit.refuses
      ? [named[0] ?? IN_BODY]
      : named.filter((name) => /^(require|ensure|assert|check|verify|must)/i.test(name));
  };
  const byClass = handlers.flatMap((each) => project.appliedByClass(each));
  const applied = [...route.applied, ...handlers.flatMap(({ unit }) => unit.applied)];
  // Django's routes are listed apart from its views, which carry the checks.
  const isListed = route.method === "" && file.endsWith(".py") && handler !== undefined;
  return {
    ...placed,
    place: isListed ? { file: handler.file, line: handler.unit.line } : { file, line: route.line },
    own: [...checks(applied, handler?.file ?? file), ...handlers.flatMap(inBody)],
    wide: checks([...route.inherited, ...byClass, ...project.coversOf(file, true)], file),
    isPublic:
      [...applied, ...byClass].some(soundsOpen) ||
      isPublicByNature(route.path) ||
      (route.method === "" && route.path.endsWith("*")) ||
      handlers.some(({ unit }) => isPublicByNature(unit.name)),
    changes: route.method
      ? route.method !== "GET"
      : handlers.some(({ unit }) => unit.callees.some((name) => CHANGES.test(lastSegment(name)))),
  };
}

function groupsOf(routes: Judged[]): [members: Judged[], siblings: Judged[]][] {
  const [groups, folders] = [new Map<string, Judged[]>(), new Map<string, Judged[]>()];
  const folderKey = ({ place, route }: Judged): string =>
    /\/(route|\+server)\.[jt]s$/.test(place.file)
      ? route.path.split("/").slice(0, 3).join("/")
      : `${folderOf(place.file)}\0${route.group}`;
  for (const each of routes) {
    append(groups, `${each.place.file}\0${each.place.file === each.file ? each.route.group : ""}`, each);
    append(folders, folderKey(each), each);
  }
  return [...groups.values()].map((members) => [
    members,
    members.length < MIN_GROUP ? (folders.get(folderKey(members[0] as Judged)) ?? members) : members,
  ]);
}

function commonest(routes: Judged[]): string {
  const counts = new Map<string, number>();
  for (const check of routes.flatMap(({ own }) => own)) counts.set(check, (counts.get(check) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1])[0]?.[0] ?? "";
}

/** What a group's routes have, for reading and for changing apart. */
interface Habit {
  count: number;
  guarded: Judged[];
  check: string;
}

function habitOf(routes: Judged[]): Habit {
  const guarded = routes.filter(({ own }) => own.length > 0);
  return { count: routes.length, guarded, check: commonest(guarded) };
}

function severityOf(
  project: Project,
  each: Judged,
  all: Habit,
  alike: Habit,
  isNear: boolean,
): PlacedFault["severity"] {
  const habit = alike.count > 2 || !each.changes ? alike : all;
  const [guarded, open] = [habit.guarded.length, habit.count - habit.guarded.length];
  if (guarded < 2 || guarded < 2 * open || all.guarded.length < 3) return undefined;
  const wide = Math.max(-1, ...each.wide.map(strengthOf));
  if (wide >= strengthOf(habit.check) || (wide >= 0 && habit.check === IN_BODY)) return undefined;
  if (
    each.handlers.some(
      (handler) =>
        project.reaches(handler, ({ refuses }) => refuses) ||
        project.reaches(handler, ({ knowsCaller }) => knowsCaller, 1),
    )
  )
    return undefined;
  const showsData = (handler: Placed): boolean =>
    project.reaches(handler, ({ callees }) => callees.some((name) => READS_DATA.test(name)));
  if (!each.changes && !namesAdmin(each.route.path) && !each.handlers.some(showsData)) return undefined;
  const isGrave = each.changes || namesAdmin(each.route.path) || (strengthOf(habit.check) === 3 && guarded >= 4);
  const isSure = isNear && isGrave && wide < 0 && each.handlers.length > 0 && (open === 1 || guarded >= 5 * open);
  return isSure ? "high" : "medium";
}

/** Routes with no check of their own, among siblings that have one. */
export function unguardedRoutes(project: Project): PlacedFault[] {
  const routes = project.routes
    .map((each) => judged(project, each))
    .filter(({ isPublic, own }) => !isPublic || own.length > 0);
  const habits = new Map<Judged[], Habit[]>();
  return groupsOf(routes).flatMap(([members, siblings]) => {
    if (!habits.has(siblings))
      habits.set(
        siblings,
        [siblings, siblings.filter(({ changes }) => changes), siblings.filter(({ changes }) => !changes)].map(habitOf),
      );
    const [all, changing, reading] = habits.get(siblings) as [Habit, Habit, Habit];
    return members
      .filter(({ own }) => own.length === 0)
      .map((each): PlacedFault => {
        const alike = each.changes ? changing : reading;
        const severity = severityOf(project, each, all, alike, members === siblings);
        const label = `${each.route.method} ${each.route.path || "/"}`.trim();
        const check = alike.check || all.check;
        return {
          rule: "auth-check-missing",
          ...each.place,
          identity: each.place.file === each.file ? label : (each.handlers[0]?.unit.name ?? label),
          severity,
          isDoubtful: severity !== "high",
          explanation: `${label} has no access check of its own, while ${all.guarded.length} of the ${all.count - 1} routes beside it have one, most often ${check}.`,
          fix: `Put ${check} in front of it. If it is meant to be open, say so: sentinel-ignore: auth-check-missing <reason>.`,
          flow: each.handlers
            .slice(0, 1)
            .map(({ file, unit }) => ({ file, line: unit.line, note: "its handler does not ask who is calling" })),
        };
      });
  });
}
