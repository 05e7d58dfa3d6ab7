import { option } from "../../../analysis/conditions.ts";
import type { EntryPoint, Seed } from "../../../analysis/engine/model.ts";
import { type Check, INPUT } from "../../../analysis/engine/taint.ts";
import type { CallSite, Value } from "../../../analysis/engine/value.ts";
import { shapeOf } from "../../../analysis/engine/values.ts";
import { type Call, childrenOf, dottedName, type Ir, lastSegment, type Parameter } from "../../../analysis/ir.ts";
import { ancestry } from "./schemas.ts";

const ROUTE = /\.(route|get|post|put|patch|delete|head|api_route|websocket)$/;
const VERBS = /^(get|post|put|patch|delete)$/;
const NARROW_CONVERTER = /^(int|float|uuid|slug|any|alpha|ymd)$/;
const KEY_NAME = /(^|_)(id|pk|slug|uuid|year|month|day|page)$/;
const REQUEST: Seed = { name: "request" };

function routeOf({ decorators, registration }: EntryPoint): CallSite | undefined {
  // What listens on a socket or a queue has no URL, and its library's file says what its parameters hold.
  if (/^(asyncio|websockets|pika)\./.test(registration?.name ?? "")) return undefined;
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
  node ? [lastSegment(dottedName(node)), ...childrenOf(node).flatMap(namesIn)] : [];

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

/** Flask and Django write `<int:name>`, or a named group; Sanic and Bottle write `<name:int>`. */
function urlSeed({ name }: Parameter, url: string): Seed {
  const word = name.replace(/\W/g, "");
  const [found, before, after, group] =
    new RegExp(`<(?:(\\w+)(?:[^<>\\w][^<>]*)?:)?${word}(?::(\\w+))?>([^)]*\\))?`).exec(url) ?? [];
  const converter = before ?? after ?? "";
  const isNarrow = url.includes("(?P<") ? !/\.[*+]|\[\^|\\S/.test(group ?? "") : NARROW_CONVERTER.test(converter);
  if (found && isNarrow) return "harmless";
  return found || url === "\0"
    ? { input: `request.${name}`, segment: Boolean(found) && !group && converter !== "path" }
    : undefined;
}

/** Flask-RESTX puts the route on the class. */
function urlOfClass({ owner, fn }: EntryPoint): string | undefined {
  const route = owner?.node.decorators?.find((node) => dottedName(node).endsWith(".route"));
  const [url] = route?.kind === "call" && VERBS.test(fn.name) ? route.args : [];
  return url?.kind === "literal" ? String(url.value) : undefined;
}

/** A Django view is wired up in another file; one that no URL names is known only by its looks. */
function looksLikeView({ fn, path, owner, baseNames }: EntryPoint): boolean {
  if (owner) return VERBS.test(fn.name) && baseNames.some((name) => /View|Resource|web\.RequestHandler/.test(name));
  return fn.parameters[0]?.name === "request" && /(^|\/)views(\.py$|\/)/.test(path) && !fn.name.startsWith("_");
}

function isRequest(parameter: Parameter, entry: EntryPoint): boolean {
  const isTypedSo = /^((Http)?Request|WebSocket)$/.test(lastSegment(dottedName(parameter.type)));
  if (!isTypedSo && parameter.name !== "request") return false;
  const type = entry.typeOf(parameter);
  // A model of the request's body is often named `request` too.
  const isBody = ancestry(type?.class).some(({ bases }) => bases.some(({ name }) => name?.endsWith(".BaseModel")));
  return !isBody && !/^(requests|httpx|urllib)/.test(type?.name ?? "");
}

/** Gradio hands a function the values of its `inputs`, in order. Only a box for text takes any text. */
function componentSeed({ name }: Parameter, at: number, route: CallSite): Seed {
  const inputs = option(route, "inputs") ?? route.args[1];
  const component = inputs?.items ? inputs.items[at] : at === 0 ? inputs : undefined;
  const isText = /\.(Text|Textbox|TextArea|Code)\(\)$/.test(component?.name ?? "") || component?.constant === "text";
  return isText ? { input: `request.${name}` } : undefined;
}

/** Graphene and Ariadne hand a resolver its parent, `info`, and then the query's arguments. */
function resolverSeed(parameter: Parameter, at: number, entry: EntryPoint): Seed {
  const { fn, owner, decorators } = entry;
  const info = fn.parameters.findIndex(({ name }) => name === "info");
  if (info < 0 || at < info) return undefined;
  if (!/^(resolve_|mutate)/.test(fn.name) && !decorators.some(({ name }) => name.startsWith("ariadne.")))
    return undefined;
  if (at === info) return { name: "graphql.ResolveInfo()" };
  const declarations = (node: Ir): Ir[] => [
    ...(node.kind === "call" ? (node.keywords ?? []).flatMap(([key, value]) => (key === name ? [value] : [])) : []),
    ...(node.kind === "class" ? node.members.flatMap((each) => (each.name === name ? [each.value] : [])) : []),
    ...(node.kind === "function" ? [] : childrenOf(node).flatMap(declarations)),
  ];
  const { name } = parameter;
  const types = owner ? declarations(owner.node).flatMap(namesIn) : [];
  const isNarrow = types.some((type) => /^(Int|Float|Boolean|UUID|Decimal|Date|DateTime|\w*Enum)$/.test(type));
  return isNarrow || entry.isNarrow(parameter) ? "harmless" : { input: `request.${name}` };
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
    if (route?.name.startsWith("gradio.")) return componentSeed(parameter, at, route);
    // gRPC hands a method the message itself.
    if (at === 0 && name === "request" && entry.baseNames.some((base) => base.endsWith("Servicer")))
      return { input: "request.message" };
    if (isRequest(parameter, entry)) return REQUEST;
    if (at === 0 && name === "event" && /handler$/.test(entry.fn.name) && entry.fn.parameters[1]?.name === "context")
      return { name: "gatewayEvent" };
    // A router of REST framework lets nearly any text stand for a key.
    if (name === "pk" && !route && entry.owner?.bases.some((base) => base.name?.endsWith("ViewSet")))
      return { input: "request.pk", segment: true, guessed: true };
    if (name === "req" && !route) return { name: "maybeRequest" };
    if (at === 0 && route?.name.startsWith("django.")) return REQUEST;
    if (route && bindsEveryParameter(route, entry)) return annotatedSeed(parameter, entry, route);
    const url = route ? shapeOf(route.args[0]) : urlOfClass(entry);
    if (url !== undefined) return urlSeed(parameter, url);
    const resolved = resolverSeed(parameter, at, entry);
    if (resolved) return resolved;
    const isText = !fallback && !rest && !KEY_NAME.test(name) && (!type || dottedName(type) === "str");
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
  if (entry.decorators.some(({ name }) => /\.(app_)?errorhandler$/.test(name))) return "flask.make_response";
  if (!route) return undefined;
  const responseClass = route.keywords?.get("response_class")?.name;
  if (responseClass) return responseClass;
  const isFlask =
    /^(flask|quart|bottle)\./.test(route.name) ||
    /\.(route|add_url_rule)$/.test(route.name) ||
    shapeOf(route.args[0]).includes("<");
  return isFlask && !/^(django|sanic|aiohttp)\./.test(route.name) ? "flask.make_response" : undefined;
}
