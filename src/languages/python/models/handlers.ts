import type { CallSite, EntryPoint, Seed } from "../../../analysis/engine/model.ts";
import { type Check, INPUT } from "../../../analysis/engine/taint.ts";
import { shapeOf, type Value } from "../../../analysis/engine/values.ts";
import { type Call, childrenOf, dottedName, type Ir, type Parameter } from "../../../analysis/ir.ts";

const ROUTE = /\.(route|get|post|put|patch|delete|api_route|websocket)$/;
const VERBS = /^(get|post|put|patch|delete)$/;
const REQUEST: Seed = { name: "request" };

function routeOf({ decorators, registration }: EntryPoint): CallSite | undefined {
  return (
    registration ??
    decorators.find(
      (site) =>
        ROUTE.test(site.name) &&
        !/mock|responses/.test(site.name) &&
        /^(\/|$|\0)/.test(shapeOf(site.args[0] ?? { constant: "" })),
    )
  );
}

/** FastAPI fills every parameter from the request; Flask and Django, only those named in the URL. */
function bindsEveryParameter(route: CallSite, { fn }: EntryPoint): boolean {
  if (/^(fastapi|ninja|litestar)\./.test(route.name)) return true;
  const isUrlOnly =
    /^(flask|quart|django)\./.test(route.name) || route.name.endsWith(".route") || shapeOf(route.args[0]).includes("<");
  return !isUrlOnly && fn.parameters.some(({ type }) => type);
}

const namesIn = (node: Ir | undefined): string[] =>
  node ? [dottedName(node).split(".").at(-1) ?? "", ...childrenOf(node).flatMap(namesIn)] : [];

function dependencyIn(node: Ir | undefined): Call | undefined {
  if (node?.kind === "call") return /(Depends|Security)$/.test(dottedName(node)) ? node : undefined;
  return node && childrenOf(node).map(dependencyIn).find(Boolean);
}

function annotatedSeed(parameter: Parameter, entry: EntryPoint, route: CallSite): Seed {
  const [provider] = (dependencyIn(parameter.type) ?? dependencyIn(parameter.fallback))?.args ?? [];
  if (provider) {
    const { closure } = entry.resolve(provider);
    return closure && { provider: closure, route: { ...route, keywords: undefined } };
  }
  const names = [...namesIn(parameter.type), ...namesIn(parameter.fallback)];
  if (entry.isNarrow(parameter)) return "harmless";
  if (names.some((name) => /^(Response|BackgroundTasks)$/.test(name))) return undefined;
  const bases = entry.typeOf(parameter)?.class?.bases.map(({ name }) => name ?? "");
  // `Depends()` builds the class from the query if it is a model, and from other dependencies if it is a service.
  if (names.includes("Depends") && !bases?.some((name) => name.endsWith("Model"))) return undefined;
  // An alias such as `CurrentUser` stands for a dependency.
  const isData =
    !parameter.type ||
    bases ||
    names.some((name) => /^(str|bytes|dict|Dict|list|List|Any|UploadFile|\w*Url)$/.test(name));
  return isData
    ? {
        input: `request.${parameter.name}`,
        segment: shapeOf(route.args[0]).includes(`{${parameter.name}}`),
        structured: names.some((name) => /^(dict|Dict|Any)$/.test(name)),
      }
    : undefined;
}

function urlSeed({ name }: Parameter, route: CallSite): Seed {
  const url = shapeOf(route.args[0]);
  const [found, converter, group] =
    new RegExp(`<(?:(\\w+)(?:[^<>\\w][^<>]*)?:)?${name.replace(/\W/g, "")}>([^)]*\\))?`).exec(url) ?? [];
  const isNarrow = url.includes("(?P<")
    ? !/\.[*+]|\[\^|\\S/.test(group ?? "")
    : /^(int|float|uuid|slug|any)$/.test(converter ?? "");
  if (found && isNarrow) return "harmless";
  return found || url === "\0"
    ? { input: `request.${name}`, segment: Boolean(found) && !group && converter !== "path" }
    : undefined;
}

/** A Django view is wired up in another file; one that no URL names is known only by its looks. */
function looksLikeView({ fn, path, owner }: EntryPoint): boolean {
  if (owner) return VERBS.test(fn.name) && owner.bases.some(({ name }) => /View|Resource/.test(name ?? ""));
  return fn.parameters[0]?.name === "request" && /(^|\/)views(\.py$|\/)/.test(path) && !fn.name.startsWith("_");
}

/** The methods that a class-based view answers requests with. */
export function verbsOf({ receiver }: CallSite): Value {
  return {
    items: [...(receiver?.class?.members ?? [])].filter(([name]) => VERBS.test(name)).map(([, method]) => method),
  };
}

export function pythonSeeds(entry: EntryPoint): Seed[] {
  const route = routeOf(entry);
  return entry.fn.parameters.map((parameter, at) => {
    const { name, type, fallback, rest } = parameter;
    if (
      /^((Http)?Request|WebSocket)$/.test(dottedName(type).split(".").at(-1) ?? "")
        ? !/^(requests|httpx|urllib)/.test(entry.typeOf(parameter)?.name ?? "")
        : name === "request"
    )
      return REQUEST;
    if (at === 0 && name === "event" && /handler$/.test(entry.fn.name) && entry.fn.parameters[1]?.name === "context")
      return { name: "gatewayEvent" };
    // A router of REST framework lets nearly any text stand for a key.
    if (name === "pk" && !route && entry.owner?.bases.some((base) => base.name?.endsWith("ViewSet")))
      return { input: "request.pk", segment: true, guessed: true };
    if (name === "req" && !route) return { name: "maybeRequest" };
    if (at === 0 && route?.name.startsWith("django.")) return REQUEST;
    if (route)
      return bindsEveryParameter(route, entry) ? annotatedSeed(parameter, entry, route) : urlSeed(parameter, route);
    const isText =
      !fallback &&
      !rest &&
      !/(^|_)(id|pk|slug|uuid|year|month|day|page)$/.test(name) &&
      (!type || dottedName(type) === "str");
    return isText && looksLikeView(entry) ? { input: `request.${name}`, guessed: true } : undefined;
  });
}

/** A route with no variable in it is reached by one path only. */
export function pythonRouteChecks({ name, args }: CallSite): Check[] {
  return ROUTE.test(name) && /^\/[^<{\0]*$/.test(shapeOf(args[0])) ? [{ id: "request.path", clears: INPUT }] : [];
}

export function pythonReturnsTo(entry: EntryPoint): string | undefined {
  const route = routeOf(entry);
  if (/^get_(success|redirect)_url$/.test(entry.fn.name)) return "django.shortcuts.redirect";
  if (!route) return undefined;
  const responseClass = route.keywords?.get("response_class")?.name;
  if (responseClass) return responseClass;
  const isFlask =
    /^(flask|quart|bottle)\./.test(route.name) ||
    /\.(route|add_url_rule)$/.test(route.name) ||
    shapeOf(route.args[0]).includes("<");
  return isFlask && !route.name.startsWith("django.") ? "flask.make_response" : undefined;
}
