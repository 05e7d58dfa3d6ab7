import { childrenOf, dottedName, type Ir, type Parameter } from "../../../languages/ir.ts";
import type { EntryPoint, Seed, Site } from "../engine/model.ts";
import { shapeOf } from "../engine/values.ts";

const ROUTE = /\.(route|get|post|put|patch|delete|api_route|websocket)$/;
const VERBS = /^(get|post|put|patch|delete)$/;
const HARMLESS_ANNOTATION =
  /^(int|float|bool|Decimal|UUID\d?|date|datetime|time|timedelta|Literal|conint|PositiveInt|NonNegativeInt|IPv[46]Address|IPvAnyAddress)$/;
const REQUEST: Seed = { name: "request" };

function routeOf({ decorators, registration }: EntryPoint): Site | undefined {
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
function bindsEveryParameter(route: Site, { fn }: EntryPoint): boolean {
  if (/^(fastapi|ninja|litestar)\./.test(route.name)) return true;
  const isUrlOnly =
    /^(flask|quart|django)\./.test(route.name) || route.name.endsWith(".route") || shapeOf(route.args[0]).includes("<");
  return !isUrlOnly && fn.parameters.some(({ type }) => type);
}

const namesIn = (node: Ir | undefined): string[] =>
  node ? [dottedName(node).split(".").at(-1) ?? "", ...childrenOf(node).flatMap(namesIn)] : [];

function annotatedSeed(parameter: Parameter, entry: EntryPoint): Seed {
  const names = [...namesIn(parameter.type), ...namesIn(parameter.fallback)];
  if (
    names.some(
      (name) => /^(Depends|Security|Response|BackgroundTasks|WebSocket)$/.test(name) || HARMLESS_ANNOTATION.test(name),
    )
  )
    return undefined;
  if (
    parameter.fallback?.kind === "call" &&
    parameter.fallback.keywords?.some(([key]) => key === "pattern" || key === "regex")
  )
    return undefined;
  const bases = entry.typeOf(parameter)?.class?.bases.map(({ name }) => name ?? "");
  if (bases?.some((name) => name.endsWith("Enum"))) return undefined;
  // An alias such as `CurrentUser` stands for a dependency.
  const isData =
    !parameter.type ||
    bases ||
    names.some((name) => /^(str|bytes|dict|Dict|list|List|Any|UploadFile|\w*Url)$/.test(name));
  return isData
    ? {
        input: `request.${parameter.name}`,
        segment: shapeOf(routeOf(entry)?.args[0]).includes(`{${parameter.name}}`),
        structured: names.some((name) => /^(dict|Dict|Any)$/.test(name)),
      }
    : undefined;
}

function urlSeed({ name }: Parameter, route: Site): Seed {
  const url = shapeOf(route.args[0]);
  const [found, converter, group] =
    new RegExp(`<(?:(\\w+)[^<>]*:)?${name.replace(/\W/g, "")}>([^)]*\\))?`).exec(url) ?? [];
  const isNarrow = url.includes("(?P<")
    ? !/\.[*+]|\[\^|\\S/.test(group ?? "")
    : /^(int|float|uuid|slug|any)$/.test(converter ?? "");
  return (found || url === "\0") && !isNarrow
    ? { input: `request.${name}`, segment: Boolean(found) && !group && converter !== "path" }
    : undefined;
}

/** A Django view is wired up in another file; one that no URL names is known only by its looks. */
function looksLikeView({ fn, path, owner }: EntryPoint): boolean {
  if (owner) return VERBS.test(fn.name) && owner.bases.some(({ name }) => /View|Resource/.test(name ?? ""));
  return fn.parameters[0]?.name === "request" && /(^|\/)views(\.py$|\/)/.test(path) && !fn.name.startsWith("_");
}

export function pythonSeeds(entry: EntryPoint): Seed[] {
  const route = routeOf(entry);
  return entry.fn.parameters.map((parameter, at) => {
    const { name, type, fallback, rest } = parameter;
    if (
      /^(Http)?Request$/.test(dottedName(type).split(".").at(-1) ?? "")
        ? !/^(requests|httpx|urllib)/.test(entry.typeOf(parameter)?.name ?? "")
        : name === "request"
    )
      return REQUEST;
    if (name === "req" && !route) return { name: "maybeRequest" };
    if (at === 0 && route?.name.startsWith("django.")) return REQUEST;
    if (route) return bindsEveryParameter(route, entry) ? annotatedSeed(parameter, entry) : urlSeed(parameter, route);
    const isText =
      !fallback &&
      !rest &&
      !/(^|_)(id|pk|slug|uuid|year|month|day|page)$/.test(name) &&
      (!type || dottedName(type) === "str");
    return isText && looksLikeView(entry) ? { input: `request.${name}`, guessed: true } : undefined;
  });
}

export function pythonReturnsTo(entry: EntryPoint): string | undefined {
  const route = routeOf(entry);
  if (!route) return undefined;
  const responseClass = route.keywords?.get("response_class")?.name;
  if (responseClass) return responseClass;
  const isFlask =
    /^(flask|quart|bottle)\./.test(route.name) ||
    /\.(route|add_url_rule)$/.test(route.name) ||
    shapeOf(route.args[0]).includes("<");
  return isFlask && !route.name.startsWith("django.") ? "flask.make_response" : undefined;
}
