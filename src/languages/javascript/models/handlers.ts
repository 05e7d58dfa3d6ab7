import { servesHtml } from "../../../analysis/conditions.ts";
import type { EntryPoint, Seed } from "../../../analysis/engine/model.ts";
import type { CallSite, Value } from "../../../analysis/engine/value.ts";
import { shapeOf } from "../../../analysis/engine/values.ts";
import { dottedName, type FunctionIr, type Ir, type Parameter, SERVER_ACTION } from "../../../analysis/ir.ts";
import { listenerSeeds } from "./listeners.ts";

const REQUEST: Seed = { name: "request" };
const RESPONSE: Seed = { name: "response" };
const CONTEXT: Seed = { name: "context" };
const NEXT_PROPS: Seed = { name: "next" };
const ROUTE_EVENT: Seed = { name: "routeEvent" };
/** To fetch or to read what a model names is what many tools are for. */
const TOOL_ARGUMENTS: Seed = { input: "toolCall.arguments", origin: "model", except: ["ssrf", "path"] };

const METHOD = /^(GET|POST|PUT|PATCH|DELETE|HEAD)$/;
const APP_ROUTE = /^(?=(.*\/)?app\/).*\/route\.\w+$/;
const APP_PAGE = /^(?=(.*\/)?app\/).*\/(page|layout)\.\w+$/;
const SVELTE_SERVER = /(^|\/)(\+|\+page\.|\+layout\.|hooks\.)server\.\w+$/;
const GRAPHQL = /graphql|apollo|resolver|nexus|pothos|mercurius/i;
/** The calls whose functions are handed an HTTP request first. Other registered functions are described in YAML. */
const TAKES_REQUEST = /(\.(get|post|put|patch|delete|del|all|use|route|serve|addHook|createMiddleware)|Server)$/;
const BINDS_INPUT = /^(Body|Query|Params?|Headers|Args?|MessageBody|Payload|(Query|Body|Header|Cookie)Params?)$/;

const TYPES: [RegExp, Seed][] = [
  [
    /^(express\.Request|fastify\.FastifyRequest|next\.NextApiRequest|next\/server\.NextRequest|http\.IncomingMessage|@hapi\/hapi\.Request|@vercel\/node\.VercelRequest)$/,
    REQUEST,
  ],
  [/^(express\.Response|next\.NextApiResponse|http\.ServerResponse|@vercel\/node\.VercelResponse)$/, RESPONSE],
  [/^fastify\.FastifyReply$/, { name: "reply" }],
  [/^(hono|koa)\.(Parameterized)?Context$/, CONTEXT],
  [/^socket\.io\.Socket$/, { name: "peerSocket" }],
  [/^(@sveltejs\/kit\.RequestEvent|astro\.APIContext|react-router\.(Loader|Action)FunctionArgs)$/, ROUTE_EVENT],
];
const BOUND_OBJECTS: Record<string, Seed> = {
  Req: REQUEST,
  Res: RESPONSE,
  UploadedFile: { name: "request.file" },
  UploadedFiles: { name: "request.files" },
};

/** `app.get("/path", handler)`, and not `cache.get(key, callback)` or `http.get(url, callback)`. */
export function registersRoute({ name, args }: CallSite): boolean {
  if (!args.some(({ closure, fields, items }) => closure ?? fields?.get("handler") ?? items)) return false;
  if (/^@?(express|fastify|hono|koa|restify|polka|connect\()/.test(name)) return true;
  return (
    /(app|router|server|fastify|api|routes?)(\.route\(\))?\.\w+$/i.test(name) &&
    (/^[/*]/.test(shapeOf(args[0])) || /route(\(\)\.\w+)?$/.test(name))
  );
}

/** Whether a function takes its first parameter apart, for one of these properties. */
function takesApart({ parameters: [first], body }: FunctionIr, property: RegExp): boolean {
  const reads = (node: Ir | undefined): boolean =>
    node?.kind === "sequence"
      ? node.body.some(reads)
      : node?.kind === "assign" && node.value.kind === "member" && property.test(node.value.name);
  return Boolean(first?.name.startsWith("%")) && body.kind === "sequence" && reads(body.body[0]);
}

/** SvelteKit, Remix and Astro hand over one object, which holds the request. */
function takesRouteEvent({ fn, path }: EntryPoint): boolean {
  if (SVELTE_SERVER.test(path))
    return (
      METHOD.test(fn.name) || fn.parameters[0]?.name === "event" || takesApart(fn, /^(request|params|url|cookies)$/)
    );
  const isRoute = METHOD.test(fn.name) || (/^(loader|action)$/.test(fn.name) && /(^|\/)routes\//.test(path));
  return isRoute && takesApart(fn, /^(request|params)$/);
}

function isResolver({ fn, path, imports }: EntryPoint): boolean {
  const [parent = "", args = ""] = fn.parameters.map(({ name }) => name);
  return (
    /^(_+|_?(parent|root|obj|source))$/.test(parent) &&
    /^(args|%\d+)$/.test(args) &&
    fn.name !== "" &&
    [path, ...imports].some((name) => GRAPHQL.test(name))
  );
}

function positionalSeeds(entry: EntryPoint): Seed[] {
  const { fn, path, registration } = entry;
  const [first = "", second = ""] = fn.parameters.map(({ name }) => name);
  if (takesRouteEvent(entry)) return [ROUTE_EVENT];
  if (
    METHOD.test(fn.name) ||
    (/^(middleware|proxy)$/.test(fn.name) && /(^|\/)(middleware|proxy)\.\w+$/.test(path)) ||
    // A Next.js handler inside a wrapper, or a worker's `fetch`.
    (/^req(uest)?$/.test(first) && (fn.name ? fn.name === "fetch" && second === "env" : APP_ROUTE.test(path)))
  )
    return [REQUEST, NEXT_PROPS];
  if (fn.name === "getServerSideProps") return [NEXT_PROPS];
  if (APP_PAGE.test(path) && /^([A-Z]|generateMetadata$|page$)/.test(fn.name)) return [{ name: "pageProps" }];
  if (/^req(uest)?$/.test(first) && second === "h") return [REQUEST, { name: "toolkit" }];
  if (isResolver(entry)) return [undefined, { input: "request.args" }];
  if (/\.(tool|registerTool)$/.test(registration?.name ?? "")) return [TOOL_ARGUMENTS];
  if (!registration || fn.parameters.length > 3 || !TAKES_REQUEST.test(registration.name)) return [];
  if (/^@?(hono|koa)/.test(registration.name) || /^(c|ctx|context)$/.test(first)) return [CONTEXT];
  const isFastify = second === "reply" || [registration.name, ...entry.imports].some((name) => /^@?fastify/.test(name));
  return [REQUEST, isFastify ? { name: "reply" } : RESPONSE];
}

/** A type's name, and those of the types that it extends: `interface UserRequest extends Request`. */
const typeNames = (type: Value | undefined): string[] =>
  [type, ...(type?.class?.node.contract ? type.class.bases : [])].flatMap((each) => each?.name ?? []);

/** NestJS and its like say with a decorator what a parameter holds. */
function boundSeed({ name, decorators = [] }: Parameter, type: string): Seed {
  const object = decorators.map(dottedName).find((each) => Object.hasOwn(BOUND_OBJECTS, each));
  if (object) return BOUND_OBJECTS[object];
  const bound = decorators.find((decorator) => BINDS_INPUT.test(dottedName(decorator)));
  if (!bound) return undefined;
  const pipes = bound.kind === "call" ? bound.args.map(dottedName).filter(Boolean) : [];
  // These two pipes leave text as it is. Any other is there to convert or to refuse it.
  const isNarrowed = pipes.some((pipe) => !/^(DefaultValue|Validation)Pipe$/.test(pipe));
  return isNarrowed || /^(number|boolean)$/.test(type) ? "harmless" : { input: `request.${name}` };
}

function actionSeed({ name }: Parameter, type: string): Seed {
  if (/^(number|boolean)$/.test(type) || /^_|^(prev\w*|state)$/.test(name)) return undefined;
  return { input: `request.${name.replace(/^%\d+/, "input")}` };
}

/** What a parameter holds by convention, going by its name and the names beside it. */
function namedSeed({ fn, path }: EntryPoint, at: number, type: string): Seed {
  const names = fn.parameters.map(({ name }) => name);
  const name = names[at] ?? "";
  if (name === "event" && at === 0 && (fn.name === "handler" || type.includes("APIGateway")))
    return { name: "gatewayEvent" };
  if (at === 0 && name.startsWith("%") && /^(res|reply)$/.test(names[1] ?? "")) return REQUEST;
  // A server action that is wrapped, or exported apart from its declaration.
  if (name === "formData" && /(^|\/)actions?[./]/.test(path)) return { input: "request.formData" };
  if (name === "req" || name === "request")
    return names.some((each) => /^_?(res|resp|response|reply)$/.test(each)) ? REQUEST : { name: "maybeRequest" };
  if (/^(res|resp|response|reply)$/.test(name) && names.some((each) => /^(_?req|_?request|%\d+)$/.test(each)))
    return name === "reply" ? { name } : RESPONSE;
  // Small routers hand over what the path matched beside the request.
  if (/^req(uest)?,res(ponse)?,params$/.test(names.slice(0, at + 1).join()))
    return { input: "request.params", guessed: true };
  if (name === "ctx" && names[1] === "next") return CONTEXT;
  return /^(c|ctx)$/.test(name) ? { name: "maybeContext" } : undefined;
}

export function scriptSeeds(entry: EntryPoint): Seed[] {
  const listening = listenerSeeds(entry);
  if (listening) return listening;
  const positional = positionalSeeds(entry);
  const isAction = entry.decorators.some(({ name }) => name === SERVER_ACTION);
  return entry.fn.parameters.map((parameter, at) => {
    const types = typeNames(entry.typeOf(parameter));
    const [type = ""] = types;
    return (
      TYPES.find(([pattern]) => types.some((each) => pattern.test(each)))?.[1] ??
      positional[at] ??
      boundSeed(parameter, type) ??
      (isAction ? actionSeed(parameter, type) : namedSeed(entry, at, type))
    );
  });
}

/** Fastify and NestJS send what a handler returns. */
export function scriptReturnsTo({ fn, registration, decorators }: EntryPoint): string | undefined {
  if (decorators.some(({ name }) => /^@nestjs\/common\.(Get|Post|All)$/.test(name))) return "context.body=";
  return registration && fn.parameters[1]?.name === "reply" && servesHtml(fn) ? "context.html" : undefined;
}
