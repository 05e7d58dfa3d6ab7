import { wordsIn } from "../../../../analysis/conditions.ts";
import {
  type Assignment,
  type Call,
  type ClassIr,
  childrenOf,
  dottedName,
  type FunctionIr,
  type Ir,
  lastSegment,
  type Program,
} from "../../../../analysis/ir.ts";
import { lastName, stringsIn, textOf } from "../../../../analysis/ir-search.ts";
import { calledRoute } from "./facts/route-forms.ts";
import { CHECK_LISTS, decidersOf } from "./facts/units.ts";
import { soundsLikeCheck } from "./names.ts";
import { applied, appliedWithRoles, namesIn, optionOf } from "./nodes.ts";

/** A route, a view, a class of views or a router, with the access checks in front of it. */
export interface Guarded {
  /** As a person would name it, and the same at the base and the head. */
  label: string;
  line: number;
  checks: string[];
  /** Every decorator, middleware and function that it applies or calls, checks or not. */
  uses: string[];
  /** Those of `uses` that stand in front of it, and not in its body. */
  marks: string[];
  /** A function that looks at who is calling. */
  readsUser?: boolean;
  /** For a file's routes, how many groups they are in. */
  groups?: number;
  /** Its checks cover other routes too. */
  wide: boolean;
}

/** Whether a library's file, or a team's, names this as an access check. */
export type IsListed = (name: string) => boolean;

const ROUTE_METHOD =
  /^(get|post|put|patch|delete|all|route|path|re_path|handle|handlefunc|(get|post|put|patch|delete|request)mapping)$/i;
const WIDE_METHOD =
  /^(use|useGlobalGuards|group|addHook|add_middleware|include_router|APIRouter|FastAPI|before_request|before_app_request)$/i;

function exits(node: Ir): boolean {
  if (node.kind === "sequence") return node.body.some(exits);
  return node.kind === "return" || node.kind === "jump" || (node.kind === "call" && /abort/i.test(lastName(node)));
}

export const FILE_ROUTES = "the routes of this file";
export const SIGN_IN_TEST = "the authentication test in its body";

/** `!user` or `userId == 0`: it asks whether there is a caller, and nothing of their rights. */
function asksOnlyWho(test: Ir): boolean {
  const operands = decidersOf(test).flatMap((each) => (each.kind === "operator" ? each.operands : each));
  const named = operands.filter(({ kind }) => kind !== "literal");
  return (
    named.length === 1 &&
    named.every((each) => each.kind !== "call" && /^(current_?)?(user(_?id)?|uid|session)$/i.test(lastName(each)))
  );
}

/** What a handler's own statements apply: calls made for their effect, and tests that turn the caller away. */
function appliedInBody(node: Ir, isListed: IsListed): string[] {
  const within = (part: Ir): string[] => appliedInBody(part, isListed);
  if (node.kind === "sequence") return node.body.flatMap(within);
  if (node.kind === "try") return within(node.body);
  if (node.kind === "call") return [lastName(node)];
  if (node.kind === "assign" && node.value.kind === "call") return [lastName(node.value)];
  if (node.kind !== "if") return [];
  return node.arms.flatMap(({ test, body }) => {
    const listed = applied(test).filter(isListed);
    if (!exits(body)) return [...listed, ...within(body)];
    if (listed.length > 0) return listed;
    const refuses = /\b40[13]\b|Forbidden|Unauthori[sz]ed|PermissionDenied/.test(
      JSON.stringify(body, (key, value) => (key === "line" || key === "end" ? undefined : value)),
    );
    if (refuses) return [asksOnlyWho(test) ? SIGN_IN_TEST : "the permission test in its body"];
    return [...wordsIn(test).filter((word) => /^(is|has)[_A-Z]/.test(word)), ...within(body)];
  });
}

function routeLabel(node: Ir): string | undefined {
  if (node.kind !== "call" || !ROUTE_METHOD.test(lastName(node))) return undefined;
  const [path] = node.args;
  const isPath =
    path?.kind === "literal" && typeof path.value === "string" && (path.value.includes("/") || path.value === "");
  return isPath ? `${lastName(node)}("${path.value}")` : undefined;
}

type Found = Omit<Guarded, "checks">;

function guarded(label: string, line: number, uses: string[], wide = false, inBody: string[] = []): Found {
  return { label, line, uses: [...uses, ...inBody], marks: uses, wide };
}

function ofFunction(fn: FunctionIr, prefix: string, isListed: IsListed): Found {
  const decorators = fn.decorators ?? [];
  const route = decorators.map(routeLabel).find(Boolean);
  const wide = decorators.some((decorator) => WIDE_METHOD.test(lastName(decorator)));
  const isHandler =
    route !== undefined ||
    wide ||
    /^(GET|POST|PUT|PATCH|DELETE)$/.test(fn.name) ||
    fn.parameters.some(({ name }) => /^(req|request|r|c)$/.test(name));
  const injected = route ? fn.parameters.flatMap(({ type, fallback }) => [...applied(type), ...applied(fallback)]) : [];
  // A name only sounds like a check in a handler, but one that is listed counts in any function.
  const inBody = appliedInBody(fn.body, isListed).filter((name) => isHandler || isListed(name));
  const uses = [...decorators.flatMap(appliedWithRoles), ...injected];
  const methods = decorators
    .flatMap((each) => (each.kind === "call" ? (each.keywords ?? []) : []))
    .find(([key]) => key === "methods");
  const verbs = methods ? ` ${wordsIn(methods[1]).join(" ").trim()}` : "";
  const label = route ? `${prefix}${route}${verbs}` : `${prefix}${fn.name}`;
  const readsUser = isHandler && namesIn(fn.body).some((name) => /^(current_?user|user_?id)$/i.test(name));
  return { ...guarded(label, fn.line, uses, wide, inBody), readsUser };
}

function ofClass({ name, line, bases, decorators = [], members }: ClassIr): Found {
  const listed = members.filter((member) => CHECK_LISTS.test(member.name));
  const isEmptied = listed.some(
    ({ name, value }) => name === "permission_classes" && childrenOf(value).length === 0 && value.kind === "list",
  );
  const mixins = bases.filter((base) => lastName(base).endsWith("Mixin"));
  const uses = [...mixins, ...decorators, ...listed.map(({ value }) => value)].flatMap(appliedWithRoles);
  const required = listed.flatMap((member) => (member.name === "permission_required" ? member.name : []));
  return guarded(name, line, [...uses, ...required, ...(isEmptied ? ["AllowAny"] : [])], true);
}

function ofCall(call: Call, isListed: IsListed): Found[] {
  const route = routeLabel(call);
  const form = calledRoute(call);
  // A list of paths, or a path and middleware that an earlier call of the chain gave.
  if (form && (!route || form.parts.length >= call.args.length)) {
    const uses = form.parts.flatMap((part, at) => {
      if (part.kind === "function") return appliedInBody(part.body, isListed);
      return at < form.parts.length - 1 || part.kind === "call" ? appliedWithRoles(part) : [];
    });
    return [guarded(`${lastName(call)}("${form.path}")`, call.line, uses)];
  }
  if (!route && !WIDE_METHOD.test(lastName(call))) return [];
  const parts = childrenOf(call).slice(1);
  // The last argument is the handler or the router, whatever it is called.
  const middleware =
    call.args.length > 1 && call.args.at(-1)?.kind !== "call" && lastName(call) !== "Group"
      ? parts.filter((part) => part !== call.args.at(-1))
      : parts;
  const uses = middleware.flatMap(appliedWithRoles);
  const inBody = parts.flatMap((part) => (part.kind === "function" ? appliedInBody(part.body, isListed) : []));
  if (route) return call.args.length > 1 ? [guarded(route, call.line, uses, false, inBody)] : [];
  return [guarded("", call.line, uses, true, inBody)];
}

/** `const middleware = [requireLogin, log]`, which routes then spread. */
function ofList({ target, value, line }: Assignment): Found[] {
  const isList = value.kind === "list" || /^(append|concat)$/.test(lastName(value));
  return isList && /middlewares?$/i.test(lastName(target)) ? [guarded("", line, applied(value), true)] : [];
}

/** Django's settings that put a check in front of every view. */
function ofSetting({ target, value, line }: Assignment): Found[] {
  const name = lastName(target);
  if (name !== "REST_FRAMEWORK" && name !== "MIDDLEWARE") return [];
  const listed =
    name === "MIDDLEWARE"
      ? stringsIn(value).filter((each) => each.includes("Required"))
      : stringsIn(optionOf(value, /^DEFAULT_PERMISSION_CLASSES$/));
  return [guarded(name, line, listed.map(lastSegment), true)];
}

/** tRPC's `remove: protectedProcedure.input(…).mutation(…)`. */
function ofProcedures(record: Ir & { kind: "record" }): Found[] {
  return record.entries.flatMap(({ key, value, line }) => {
    const [root = ""] = dottedName(value).split(".");
    if (value.kind !== "call" || !root.endsWith("Procedure")) return [];
    return [guarded(`the procedure ${textOf(key)}`, line, [root.startsWith("public") ? "public" : root])];
  });
}

/** `export const GET = withAuth(handler)`. */
function ofExport({ target, value, line }: Assignment, isListed: IsListed): Found[] {
  if (target.kind !== "name" || !/^(GET|POST|PUT|PATCH|DELETE|default)$/.test(target.name)) return [];
  const wrappers = (node: Ir): string[] => {
    if (node.kind === "function") return appliedInBody(node.body, isListed);
    return node.kind === "call" ? [lastName(node), ...node.args.flatMap(wrappers)] : [];
  };
  return value.kind === "call" || value.kind === "name" ? [guarded(target.name, line, wrappers(value))] : [];
}

/** Everything in a file that an access check can stand in front of. */
export function guardedIn({ body }: Program, isListed: IsListed): Guarded[] {
  const found: Found[] = [];
  const queue = body.map((node): [Ir, string] => [node, ""]);
  for (const [node, prefix] of queue) {
    if (node.kind === "function" && node.name) found.push(ofFunction(node, prefix, isListed));
    else if (node.kind === "class") found.push(ofClass(node));
    else if (node.kind === "call") found.push(...ofCall(node, isListed));
    else if (node.kind === "record") found.push(...ofProcedures(node));
    else if (node.kind === "assign") found.push(...ofExport(node, isListed), ...ofList(node), ...ofSetting(node));
    const inside = node.kind === "function" ? [node.body] : childrenOf(node);
    for (const child of inside) queue.push([child, node.kind === "class" ? `${node.name}.` : prefix]);
  }
  // Middleware has no name of its own: the file's routes share it.
  const shared = found.filter(({ label }) => !label);
  const first = found.find(({ label }) => label.includes("("));
  const router =
    first &&
    guarded(
      FILE_ROUTES,
      first.line,
      shared.flatMap(({ uses }) => uses),
      true,
    );
  return [
    ...found.filter(({ label }) => label),
    ...(router
      ? [{ ...router, groups: shared.length }]
      : shared.map((each) => ({ ...each, label: "the application" }))),
  ].map((each) => ({ ...each, checks: each.uses.filter((name) => isListed(name) || soundsLikeCheck(name)) }));
}
