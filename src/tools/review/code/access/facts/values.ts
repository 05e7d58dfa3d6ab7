import { type Call, dottedName, type FunctionIr, type Ir, type Parameter } from "../../../../../analysis/ir.ts";
import { lastName, textOf } from "../../../../../analysis/ir-search.ts";
import { namesCaller, namesOwner, soundsLikeCheck } from "../names.ts";
import { applied } from "../nodes.ts";
import { originOf, type Source, type Use } from "./facts.ts";

/** What the access rules follow of a value within one function. */
export interface Value {
  sources: Source[];
  /** The queries that it came from. */
  records: Use[];
  /** It comes from who is calling, and not from what they sent. */
  isCaller?: boolean;
  isRequest?: boolean;
  /** It is each key of this value in turn. */
  isKeyOf?: Value;
  type?: string;
  text?: string;
  /** The names and the calls by which it was reached: `Order.objects.filter(…)`. */
  path?: string[];
  links?: Call[];
}

export type Traced = (node: Ir) => Value;

export const NOTHING: Value = { sources: [], records: [] };
export const REQUEST: Value = { ...NOTHING, isRequest: true };
export const CALLER: Value = { ...NOTHING, isCaller: true };
export const from = (source: Source): Value => ({ ...NOTHING, sources: [source] });

const MAX_KEPT = 12;

export function joined(values: Value[]): Value {
  if (values.every(({ sources, records, isCaller }) => sources.length + records.length === 0 && !isCaller))
    return NOTHING;
  return {
    sources: [...new Set(values.flatMap(({ sources }) => sources))].slice(0, MAX_KEPT),
    records: [...new Set(values.flatMap(({ records }) => records))].slice(0, MAX_KEPT),
    isCaller: values.some(({ isCaller }) => isCaller),
  };
}

const BODY = /^(body|Body|json|data|POST|form|payload|get_json|readBody|formData|parseBody)$/;
const PARTS = /^(params|query|args|GET|query_params|path_params|view_args|match_info|values|searchParams|input)$/;
const SAME_REQUEST = /^(request|Request|req|Req|raw|URL|url|nextUrl)$/;
const UNRELATED = /^(headers?|cookies|method|files?|db|prisma|app|env|log|logger|path|META|Context|dbsession)$/;

/** The field `name` of a value. */
export function partOf(value: Value, name: string): Value {
  if (value.isRequest) {
    if (SAME_REQUEST.test(name)) return REQUEST;
    if (BODY.test(name)) return from("body:");
    return PARTS.test(name) ? from("request:") : UNRELATED.test(name) ? NOTHING : CALLER;
  }
  if (value.sources.includes("request:") && /^(auth|user|session)$/.test(name)) return CALLER;
  if (value.path?.length === 1 && /^(self|this)$/.test(value.path[0] ?? "")) {
    if (/^(request|req|ctx)$/.test(name)) return REQUEST;
    if (name === "kwargs") return from("request:");
    if (name === "user") return CALLER;
  }
  return {
    sources: value.sources.map((source) => `${originOf(source)}:${name}`),
    records: value.records,
    isCaller: value.isCaller || (value.sources.length === 0 && namesCaller(name)),
  };
}

/** What a call gives that is made on the request, or is handed it. */
export function readFromRequest(call: Call): Value {
  const name = lastName(call);
  if (BODY.test(name)) return from("body:");
  if (soundsLikeCheck(name) || !/param|query|form|vars|pathvalue|argument|parse|valid/i.test(name)) return CALLER;
  return from(`request:${call.args.map(textOf).find(Boolean)?.replace(/^:/, "") ?? ""}`);
}

export function ambient(name: string): Value {
  return name === "request" ? REQUEST : namesCaller(name) ? CALLER : NOTHING;
}

const PLAIN_TYPE = /^(int|str|float|bool|UUID4?|Long|long|Integer|String|boolean|Boolean|Optional|Annotated|)$/;
const INJECTED_TYPE = /Session|Response|Model$|ModelMap|BindingResult|Background|Attributes|Locale|Pageable|File/;

function takesRequest({ name, type, decorators = [] }: Parameter, at: number): boolean {
  const typeName = dottedName(type);
  // Go's own `context.Context` is never a pointer, and a framework's of that name always is.
  if (typeName === "context.Context") return decorators.length > 0;
  if (/(^|\.)(Http(Servlet)?|Next|Fastify)?Request$|\.(\w{0,10}Context|Ctx)$/.test(typeName)) return true;
  if (!/^_?(req|request)$/.test(name)) return at === 0 && /^(ctx|c)$/.test(name) && !type;
  // An `OrderRequest` is a body.
  return (
    !/[a-z]Request$/.test(typeName) || /Http|Api|Auth|Express|Custom|Extended|Session|Typed|Web|Server/.test(typeName)
  );
}

export const isHandler = ({ parameters }: FunctionIr): boolean => parameters.slice(0, 2).some(takesRequest);

/** `isRoute` is for a function that the framework calls with the parts of a request. */
export function parameterValue(fn: FunctionIr, at: number, isRoute: boolean): Value {
  const parameter = fn.parameters[at] as Parameter;
  const { name, fallback, decorators = [] } = parameter;
  const type = lastName(parameter.type);
  const marks = [...decorators, parameter.type, fallback].flatMap(applied);
  const marked = (pattern: RegExp): boolean => marks.some((mark) => pattern.test(mark));
  if (
    marked(/^(RequestBody|Body|ModelAttribute)$/) &&
    decorators.every((each) => each.kind !== "call" || !textOf(each.args[0]))
  )
    return { ...from("body:"), type };
  if (marked(/^(PathVariable|RequestParam|PathParam|QueryParam|Param|Query|Body|Args)$/))
    return from(`request:${name}`);
  if (takesRequest(parameter, at)) return REQUEST;
  if (namesCaller(name) || marked(/Principal|^Authentication$|^Current|^(Get|Auth)User$/)) return CALLER;
  if (marked(/^(Depends|Security)$/)) return marks.some(soundsLikeCheck) || namesOwner(name) ? CALLER : NOTHING;
  if (isRoute && INJECTED_TYPE.test(type)) return NOTHING;
  if (isRoute) return PLAIN_TYPE.test(type) ? from(`request:${name}`) : { ...from("body:"), type };
  if (isHandler(fn) && /^forms?\.|(Form|Options?)$/.test(dottedName(parameter.type))) return { ...from("body:"), type };
  return { ...from(`${at}:`), isCaller: namesOwner(name) && !/data|body|dto|input|form/i.test(name), type };
}
