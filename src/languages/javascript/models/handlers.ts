import { servesHtml } from "../../../analysis/conditions.ts";
import type { CallSite, EntryPoint, Seed } from "../../../analysis/engine/model.ts";
import { shapeOf } from "../../../analysis/engine/values.ts";
import { dottedName, SERVER_ACTION } from "../../../analysis/ir.ts";
import { PEER, socketSeeds } from "./sockets.ts";

const REQUEST: Seed = { name: "request" };
const RESPONSE: Seed = { name: "response" };
const CONTEXT: Seed = { name: "context" };
const NEXT_PROPS: Seed = { name: "next" };

const APP_ROUTE = /^(?=(.*\/)?app\/).*\/route\.\w+$/;
const APP_PAGE = /^(?=(.*\/)?app\/).*\/(page|layout)\.\w+$/;

const TYPES: [RegExp, Seed][] = [
  [
    /^(express\.Request|fastify\.FastifyRequest|next\.NextApiRequest|next\/server\.NextRequest|http\.IncomingMessage)$/,
    REQUEST,
  ],
  [/^(express\.Response|next\.NextApiResponse|http\.ServerResponse)$/, RESPONSE],
  [/^fastify\.FastifyReply$/, { name: "reply" }],
  [/^(hono|koa)\.Context$/, CONTEXT],
  [/^socket\.io\.Socket$/, { name: PEER }],
];

/** `app.get("/path", handler)`, and not `cache.get(key, callback)` or `http.get(url, callback)`. */
export function registersRoute({ name, args }: CallSite): boolean {
  if (!args.some(({ closure, fields, items }) => closure ?? fields?.get("handler") ?? items)) return false;
  if (/^@?(express|fastify|hono|koa)/.test(name)) return true;
  return (
    /(app|router|server|fastify|api|routes?)(\.route\(\))?\.\w+$/i.test(name) &&
    (/^[/*]/.test(shapeOf(args[0])) || /route(\(\)\.\w+)?$/.test(name))
  );
}

function positionalSeeds(entry: EntryPoint): Seed[] {
  const { fn, path, registration } = entry;
  const [first = "", second = ""] = fn.parameters.map(({ name }) => name);
  if (
    /^(GET|POST|PUT|PATCH|DELETE|HEAD)$/.test(fn.name) ||
    (/^(middleware|proxy)$/.test(fn.name) && /(^|\/)(middleware|proxy)\.\w+$/.test(path)) ||
    // A Next.js handler inside a wrapper, or a worker's `fetch`.
    (/^req(uest)?$/.test(first) && (fn.name ? fn.name === "fetch" && second === "env" : APP_ROUTE.test(path)))
  )
    return [REQUEST, NEXT_PROPS];
  if (fn.name === "getServerSideProps") return [NEXT_PROPS];
  if (APP_PAGE.test(path) && /^([A-Z]|generateMetadata$|page$)/.test(fn.name)) return [{ name: "pageProps" }];
  if (!registration || fn.parameters.length > 3) return [];
  if (/^@?(hono|koa)/.test(registration.name) || /^(c|ctx|context)$/.test(first)) return [CONTEXT];
  const isFastify = second === "reply" || [registration.name, ...entry.imports].some((name) => /^@?fastify/.test(name));
  return [REQUEST, isFastify ? { name: "reply" } : RESPONSE];
}

export function scriptSeeds(entry: EntryPoint): Seed[] {
  const listening = socketSeeds(entry);
  if (listening) return listening;
  const positional = positionalSeeds(entry);
  const names = entry.fn.parameters.map(({ name }) => name);
  const hasResponse = names.some((name) => /^_?(res|resp|response|reply)$/.test(name));
  const hasRequest = names.some((name) => /^(_?req|_?request|%\d+)$/.test(name));
  return entry.fn.parameters.map((parameter, at) => {
    const { name, decorators = [] } = parameter;
    const type = entry.typeOf(parameter)?.name ?? "";
    const known = TYPES.find(([pattern]) => pattern.test(type))?.[1] ?? positional[at];
    if (known) return known;
    const bound = decorators.find((decorator) => /^(Body|Query|Param|Headers)$/.test(dottedName(decorator)));
    const isPiped = bound?.kind === "call" && bound.args.some(({ kind }) => kind !== "literal");
    if (bound) return isPiped || type === "number" ? undefined : { input: `request.${name}` };
    if (entry.decorators.some((decorator) => decorator.name === SERVER_ACTION))
      return /^(number|boolean)$/.test(type) || /^_|^(prev\w*|state)$/.test(name)
        ? undefined
        : { input: `request.${name.replace(/^%\d+/, "input")}` };
    if (name === "event" && at === 0 && (entry.fn.name === "handler" || type.includes("APIGateway")))
      return { name: "gatewayEvent" };
    if (at === 0 && name.startsWith("%") && /^(res|reply)$/.test(names[1] ?? "")) return REQUEST;
    // A server action that is wrapped, or exported apart from its declaration.
    if (name === "formData" && /(^|\/)actions?[./]/.test(entry.path)) return { input: "request.formData" };
    if (name === "req" || name === "request") return hasResponse ? REQUEST : { name: "maybeRequest" };
    if (/^(res|resp|response|reply)$/.test(name) && hasRequest) return name === "reply" ? { name } : RESPONSE;
    return /^(c|ctx)$/.test(name) ? { name: "maybeContext" } : undefined;
  });
}

/** Fastify sends what a handler returns. */
export function scriptReturnsTo({ fn, registration }: EntryPoint): string | undefined {
  return registration && fn.parameters[1]?.name === "reply" && servesHtml(fn) ? "context.html" : undefined;
}
