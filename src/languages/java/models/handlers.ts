import { matchVerdict } from "../../../analysis/engine/guards.ts";
import type { EntryPoint, Seed } from "../../../analysis/engine/model.ts";
import { type Hazard, hazards, INPUT, newTaint } from "../../../analysis/engine/taint.ts";
import { shapeOf } from "../../../analysis/engine/values.ts";
import { dottedName, type FunctionIr, type Ir, type Parameter } from "../../../analysis/ir.ts";
import { WEAKNESSES } from "../../../analysis/weaknesses.ts";
import { signatureOf } from "../syntax/lower-classes.ts";
import { produced, servedBy } from "./media-types.ts";

const SPRING_ROUTE = /(Mapping|^(Get|Post|Put|Patch|Delete)Exchange)$/;
const JAX_RS_ROUTE = /^(GET|POST|PUT|PATCH|DELETE)$/;
const MICRONAUT_ROUTE = /^(Get|Post|Put|Patch|Delete)$/;
const BINDING =
  /^(Request(Param|Body|Header|Part)|(Path|Matrix)Variable|CookieValue|ModelAttribute|(Query|Path|Form|Header|Cookie|Matrix|Bean|FormData)Param|MultipartForm|Rest(Query|Path|Form|Header|Cookie)|QueryValue)$/;
const MICRONAUT_BINDING = /^(Body|Header|Part|RequestBean)$/;
/** Annotations that check or document a parameter, and leave it to be bound as if it had none. */
const REMARK =
  /^(Valid(ated)?|Not(Null|Blank|Empty)|NonNull|Nonnull|Nullable|Size|Length|Email|Parameter(Object)?|ApiParam|Schema)$/;
const TEXT_TYPES =
  /^(String|String\[\]|byte\[\]|InputStream|Reader|HttpEntity|RequestEntity|JsonNode|JsonObject|MultivaluedMap)$/;
/** Applications fill these themselves, through argument resolvers. */
const SUPPLIED_TYPES = /(User|Principal|Session|Context|Authentication|Account|Tenant|Member|Details|Service)$/;
const PATH_PARAMETER = /^(PathVariable|PathParam|RestPath)$/;

const isAnnotated = (annotations: Ir[] | undefined, pattern: RegExp): boolean =>
  annotations?.some((each) => pattern.test(dottedName(each))) ?? false;

/** A method and its class, with the annotations that they inherit from an interface. */
function annotated({ fn, owner }: EntryPoint): { method: Ir[]; type: Ir[]; parameters: Ir[][] } {
  const classes = new Set(owner && fn.self ? [owner] : []);
  for (const { bases } of classes) for (const base of bases) if (base.class) classes.add(base.class);
  const declared = [...classes].flatMap(
    ({ members }) => members.get(signatureOf(fn.name, fn.parameters.length))?.closure?.fn ?? [],
  );
  const all: FunctionIr[] = [fn, ...declared];
  return {
    method: all.flatMap(({ decorators = [] }) => decorators),
    type: [...classes].flatMap(({ node }) => node.decorators ?? []),
    parameters: fn.parameters.map((_, at) => all.flatMap(({ parameters }) => parameters[at]?.decorators ?? [])),
  };
}

/** The pattern in `/{name:pattern}`, which may hold braces of its own. */
function patternIn(path: string, name: string): string | undefined {
  const start = path.replaceAll(" ", "").split(`{${name}:`)[1] ?? "";
  let depth = 1;
  for (let at = 0; at < start.length; at++) {
    depth += start[at] === "{" ? 1 : start[at] === "}" ? -1 : 0;
    if (depth === 0) return start.slice(0, at);
  }
  return undefined;
}

/** What a path variable cannot harm, since the route matches only text of its pattern. */
function ruledOut({ resolve }: EntryPoint, routes: Ir[], parameter: Parameter, binding: Ir | undefined): Hazard[] {
  const texts = (node: Ir | undefined): string[] =>
    (node?.kind === "call" ? node.args : []).map(resolve).flatMap((value) => (value.items ?? [value]).map(shapeOf));
  const names = [parameter.name, ...texts(binding)];
  const paths = routes
    .filter((each) => /(Mapping|^Path)$/.test(dottedName(each)) || isAnnotated([each], MICRONAUT_ROUTE))
    .flatMap(texts);
  const input = { taints: [newTaint("input", INPUT, { file: "", line: 0, note: "" })] };
  const clears = names.flatMap((name) =>
    paths.flatMap((path) => {
      const regex = patternIn(path, name);
      if (!regex) return path.includes(`{${name}}`) ? 0 : [];
      return matchVerdict({ regex }, input, "both").ifTrue?.[0]?.clears ?? 0;
    }),
  );
  const bits = clears.length > 0 ? clears.reduce((all, each) => all & each) : 0;
  return Object.values(WEAKNESSES).flatMap(({ hazard }) => (hazard && bits & hazards(hazard) ? hazard : []));
}

function isStrutsProperty(entry: EntryPoint): boolean {
  const { name, parameters } = entry.fn;
  const isSetter = /^set[A-Z]/.test(name) && parameters.length === 1 && /^String/.test(dottedName(parameters[0]?.type));
  return isSetter && entry.baseNames.includes("ActionSupport");
}

/** Spring, JAX-RS and Micronaut bind annotated parameters to the request, and a route's plain text and forms too. */
export function seeds(entry: EntryPoint): Seed[] {
  const { fn, typeOf, isNarrow } = entry;
  if (!fn.self || fn.parameters.length === 0) return [];
  if (isStrutsProperty(entry)) return [{ input: `request.${fn.parameters[0]?.name}` }];
  const { method, type, parameters } = annotated(entry);
  const isMicronaut = isAnnotated(method, MICRONAUT_ROUTE) && isAnnotated(type, /^Controller$/);
  const isRoute = isMicronaut || isAnnotated(method, SPRING_ROUTE) || isAnnotated(method, JAX_RS_ROUTE);
  // MapStruct has a @Mapping of its own, and a client's methods are annotated as the routes that they call.
  if (isAnnotated(type, /^(Mapper|FeignClient|RegisterRestClient|Client)$/)) return [];
  return fn.parameters.map((parameter, at) => {
    const [own = [], typeName] = [parameters[at], dottedName(parameter.type)];
    const isBound = isAnnotated(own, BINDING) || (isMicronaut && isAnnotated(own, MICRONAUT_BINDING));
    const isImplicit =
      isRoute &&
      own.every((each) => REMARK.test(dottedName(each))) &&
      (TEXT_TYPES.test(typeName) || (!SUPPLIED_TYPES.test(typeName) && typeOf(parameter)?.class !== undefined));
    if (!(isBound || isImplicit) || isNarrow(parameter) || isAnnotated(own, /^Pattern$/)) return undefined;
    const binding = own.find((each) => PATH_PARAMETER.test(dottedName(each)));
    const except = binding || isMicronaut ? ruledOut(entry, [...method, ...type], parameter, binding) : [];
    return { input: `request.${parameter.name}`, except };
  });
}

/** A route's result is the name of a view, a page, or a body that a browser may take for one. */
export function returnsTo(entry: EntryPoint): string | undefined {
  if (!entry.fn.self) return undefined;
  const { method, type } = annotated(entry);
  const isSpring = isAnnotated(method, SPRING_ROUTE);
  if (!isSpring && !isAnnotated(method, JAX_RS_ROUTE) && !isAnnotated(method, MICRONAUT_ROUTE)) return undefined;
  const served = servedBy(produced(method)) ?? servedBy(produced(type));
  if (isSpring && !isAnnotated([...method, ...type], /^(ResponseBody|RestController)$/)) return "spring.view";
  return served === "data" ? undefined : `route.${served ?? "body"}`;
}
