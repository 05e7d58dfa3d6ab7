import { type Call, childrenOf, dottedName, type Ir } from "../../../../../analysis/ir.ts";
import { lastName, stringsIn, textOf } from "../../../../../analysis/ir-search.ts";
import type { Fault } from "../faults.ts";
import { isPublicByNature, namesAdmin, soundsLikeCheck } from "../names.ts";
import { applied, appliedWithRoles, chainOf, optionOf, receiverOf, refuses } from "../nodes.ts";
import type { Cover, Route } from "./facts.ts";
import { calledRoute, decoratedRoute, pathIn } from "./route-forms.ts";
import type { Written } from "./units.ts";

/** A router or a group, as far as the file has set it up. */
interface Router {
  group: string;
  prefix: string;
  uses: { path: string; applied: string[] }[];
  routes: Route[];
  /** The last check that was added with no path, while nothing has followed it. */
  idle?: { name: string; line: number };
}

export interface Routing {
  routes: Route[];
  covers: Cover[];
  faults: Fault[];
}

const USES = /^(use|Use|addHook|add_middleware|useGlobalGuards|before_request|include_router|register_blueprint)$/;
const GROUPS = /^(Group|Route|Subrouter|Party|PathPrefix|APIRouter|FastAPI|Router|Blueprint|Namespace)$/;
const REFUSING = "checkAccess";
const MAX_ROUTES = 2000;

/** Middleware that is written in place counts as a check if it refuses. */
const middlewareIn = (node: Ir): string[] =>
  node.kind === "function" ? (refuses(node) ? [REFUSING] : []) : appliedWithRoles(node);

const isUnder = (path: string, prefix: string): boolean => `${path}/`.startsWith(`${prefix.replace(/\/?\*?$/, "")}/`);

/** The handler inside its wrappers: `auth(http.HandlerFunc(list))`, `OrderView.as_view()`. */
function handlerIn(node: Ir): Ir {
  if (node.kind !== "call") return node;
  if (lastName(node) === "as_view") return receiverOf(node) ?? node;
  const inner = node.args.findLast(({ kind }) => ["function", "name", "member", "call"].includes(kind));
  return inner ? handlerIn(inner) : node;
}

function lateCheck(name: string, line: number, route: Route, isSure: boolean): Fault {
  return {
    rule: "auth-check-ineffective",
    line: route.line,
    identity: `late ${route.method} ${route.path}`,
    severity: isSure ? "high" : "medium",
    isDoubtful: !isSure,
    explanation: `${name} is added on line ${line}, after ${route.method} ${route.path} is registered, so it never runs for that route.`,
    fix: `Add ${name} before the route.`,
    flow: [{ file: "", line, note: `${name} is added here` }],
  };
}

/** Routes that are registered by calls. In some routers, middleware covers only what comes after it: `isOrdered`. */
function calledRoutes(body: Ir[], isOrdered: boolean): Routing & { routers: Map<string, Router> } {
  const found: Routing = { routes: [], covers: [], faults: [] };
  const all: Router[] = [];
  const open = (group: string, parent?: Router, path = "", own: string[] = []): Router => {
    const uses = [...(parent?.uses ?? []), { path: "", applied: own }].slice(-50);
    all.push({ group, prefix: (parent?.prefix ?? "") + path, uses, routes: [] });
    return all.at(-1) as Router;
  };
  const inheritedBy = ({ uses }: Router, path: string): string[] =>
    uses.flatMap((each) => (isUnder(path, each.path) ? each.applied : []));

  function visit(node: Ir, routers: Map<string, Router>, scope: string): void {
    const routerOf = (name: string): Router => {
      if (!routers.has(name)) routers.set(name, open(`${scope} ${name}`));
      return routers.get(name) as Router;
    };
    const rootOf = (call: Call): string => dottedName(receiverOf(chainOf(call)[0] as Call));
    const groupOf = (call: Call, name: string): Router => {
      const args = chainOf(call).flatMap((link) => [...link.args, ...(link.keywords ?? []).map(([, value]) => value)]);
      const path = pathIn(optionOf(call, /prefix$/)) ?? args.map(textOf).find((text) => text?.startsWith("/"));
      const own = args.filter(({ kind }) => kind !== "function").flatMap(appliedWithRoles);
      return open(`${scope} ${name} ${path ?? ""}`, routerOf(rootOf(call)), path, own);
    };

    if (
      node.kind === "assign" &&
      node.value.kind === "call" &&
      chainOf(node.value).some((link) => GROUPS.test(lastName(link)))
    ) {
      routers.set(dottedName(node.target), groupOf(node.value, dottedName(node.target)));
      return;
    }
    if (node.kind === "function") {
      const inner = new Map([...routers].filter(([name]) => !node.parameters.some((each) => each.name === name)));
      visit(node.body, inner, node.name || scope);
      return;
    }
    const closure =
      node.kind === "call" && GROUPS.test(lastName(node)) && node.args.find((each) => each.kind === "function");
    if (closure) {
      const name = closure.parameters[0]?.name ?? rootOf(node);
      visit(closure.body, new Map(routers).set(name, groupOf(node, String(node.line))), scope);
      return;
    }
    for (const child of childrenOf(node)) visit(child, routers, scope);
    if (node.kind !== "call" || found.routes.length > MAX_ROUTES) return;
    const form = calledRoute(node);
    if (form) {
      const router = routerOf(form.router);
      const last = form.parts.at(-1) as Ir;
      const handler = handlerIn(last);
      const path = router.prefix + form.path;
      const route: Route = {
        group: router.group,
        method: form.method,
        path,
        line: node.line,
        applied: [
          ...form.parts.slice(0, -1).flatMap(middlewareIn),
          ...appliedWithRoles(last).filter((name) => name !== applied(handler)[0]),
        ],
        inherited: inheritedBy(router, path),
        handler: handler.kind === "function" ? handler.line : dottedName(handler),
      };
      found.routes.push(route);
      router.routes.push(route);
      router.idle = undefined;
    } else if (USES.test(lastName(node))) use(node, routerOf(rootOf(node)), rootOf(node));
    else {
      // The router is handed on, or mounts another: more routes may follow.
      for (const name of [rootOf(node), ...node.args.map(dottedName)])
        if (routers.has(name) && !/^(listen|Run|Listen)$/.test(lastName(node))) routerOf(name).idle = undefined;
    }
  }

  function use(call: Call, router: Router, name: string): void {
    const path = pathIn(call.args[0])?.match(/^\/.*/)?.[0] ?? "";
    const last = call.args.at(-1);
    const mounts = /^(include_router|register_blueprint)$/.test(lastName(call));
    const isMount =
      mounts ||
      (call.args.length > (path ? 2 : 1) && lastName(call) === "use") ||
      /rout(er|es)|require/i.test(lastName(last).replace(/^require(?=\w)/, ""));
    const mounted = isMount ? (mounts ? call.args[0] : last) : undefined;
    const parts = childrenOf(call)
      .slice(1)
      .filter((each) => each !== mounted);
    // A function of four parameters handles errors, and belongs at the end.
    const names = parts.flatMap((each) =>
      each.kind === "function" && each.parameters.length === 4 ? [] : middlewareIn(each),
    );
    const check = names.find((each) => soundsLikeCheck(each) && !/error|handler|init/i.test(each));
    if (mounted || !check) router.idle = mounted || path ? undefined : router.idle;
    if (mounted && check) found.covers.push({ applied: names, mounted: [dottedName(mounted), ...stringsIn(mounted)] });
    if (mounted) return;
    if (check && /^(app|server|fastify|engine|this\.app|e)$/.test(name))
      found.covers.push({
        applied: names,
        mounted: /^(\/api(\/v\d)?)?\/?\*?$/.test(path) ? [] : [path.replace(/\/?\*?$/, "")],
      });
    router.uses.push({ path: path && router.prefix + path, applied: names });
    const isLate = isOrdered && /^use$/i.test(lastName(call));
    for (const route of router.routes) {
      if (path && !isUnder(route.path, router.prefix + path)) continue;
      if (!isLate) route.inherited.push(...names);
      else if (check && path.length > 2 && isBare(route))
        found.faults.push(lateCheck(check, call.line, route, namesAdmin(path)));
    }
    if (isLate && check && !path && check !== REFUSING) router.idle = { name: check, line: call.line };
  }

  const isBare = (route: Route): boolean =>
    !isPublicByNature(route.path) && ![...route.applied, ...route.inherited].some(soundsLikeCheck);

  const routers = new Map<string, Router>();
  for (const node of body) visit(node, routers, "");
  for (const { idle, routes } of all) {
    const route = routes.find(isBare);
    if (idle && route) found.faults.push(lateCheck(idle.name, idle.line, route, true));
  }
  return { ...found, routers };
}

const VERB_NAME = /^(get|post|put|patch|delete)$/i;

/** Routes that are functions: decorated ones, a resource's methods, and those that a file exports by their verb. */
function writtenRoutes(written: Written[], routers: Map<string, Router>, path: string): Route[] {
  const hooks = written.flatMap(({ node }) =>
    (node.decorators ?? []).flatMap((each) =>
      /^(before_request|before_app_request|middleware)$/.test(lastName(each))
        ? {
            router: dottedName(each).split(".")[0],
            applied: [...(node.decorators ?? []).flatMap(applied), node.name, ...middlewareIn(node)],
          }
        : [],
    ),
  );
  const folder = /(?:^|\/)(?:app|routes)(\/.{0,500})\/(?:route|\+server)\.[jt]s$/.exec(path)?.[1];
  return written.flatMap(({ node, name, owner }): Route[] => {
    if (node.kind !== "function") return [];
    const shared = { line: node.line, applied: [], handler: node.line };
    if (folder && !owner && /^(GET|POST|PUT|PATCH|DELETE)$/.test(name))
      return [{ ...shared, group: "", method: name, path: folder, inherited: [] }];
    const resource = owner && VERB_NAME.test(name) ? decoratedRoute(owner) : undefined;
    const form = decoratedRoute(node) ?? resource;
    if (!form) return [];
    const router = routers.get(form.router);
    const mapping = owner?.decorators?.find((each) => /^(RequestMapping|Controller|Path)$/.test(lastName(each)));
    const prefix = router?.prefix ?? stringsIn(mapping)[0] ?? "";
    const inherited = [
      ...(router?.uses.flatMap((each) => each.applied) ?? []),
      ...hooks.flatMap((hook) => (hook.router === form.router ? hook.applied : [])),
    ];
    const method = form === resource ? name.toUpperCase() : form.method;
    const joiner = prefix && /^[^/]/.test(form.path) ? "/" : "";
    return [
      { ...shared, group: form.router || (owner?.name ?? ""), method, path: prefix + joiner + form.path, inherited },
    ];
  });
}

export function routingOf(body: Ir[], written: Written[], path: string, isOrdered: boolean): Routing {
  const { routers, routes, ...rest } = calledRoutes(body, isOrdered);
  return { ...rest, routes: [...routes, ...writtenRoutes(written, routers, path)] };
}
