import { type Call, dottedName, type FunctionIr, type Ir } from "../../../../../analysis/ir.ts";
import { lastName, stringsIn, textOf } from "../../../../../analysis/ir-search.ts";
import { chainOf, optionOf, receiverOf } from "../nodes.ts";

/** How one route is declared. */
export interface RouteForm {
  method: string;
  path: string;
  /** What it is declared on. */
  router: string;
  call: Call;
}

const VERB = /^(get|post|put|patch|delete)$/i;
const REGISTERS = /^(get|post|put|patch|delete|del|all|any|handle|handlefunc|path|re_path|url|add_url_rule)$/i;
const DECORATES = /^(get|post|put|patch|delete|route|api_route|websocket)$/;
const ANNOTATES =
  /^(?:(Get|Post|Put|Patch|Delete|Request)Mapping|(Get|Post|Put|Patch|Delete|GET|POST|PUT|PATCH|DELETE))$/;

/** Events that a socket raises by itself, or that carry every message. */
const OWN_EVENT = /^((dis|re)?connect\w{0,12}|error|open|close|end|data|message|timeout|drain|ping|pong)$/;

/** `socket.on("order:cancel", cancel)`: a client chooses the event as it would a path. */
export function socketEvent(call: Call): RouteForm | undefined {
  const [name, router, path] = [lastName(call), dottedName(receiverOf(call)), textOf(call.args[0])];
  const listens = name === "on" ? /(socket|socketio|^sio)$/i.test(router) : name === "SubscribeMessage";
  return listens && path && !OWN_EVENT.test(path) ? { method: "", path, router, call } : undefined;
}

const verbOf = (name: string): string => (VERB.test(name) ? name.toUpperCase() : "");

export const pathIn = (node: Ir | undefined): string | undefined =>
  node?.kind === "list" ? node.items.map(textOf).at(-1) : textOf(node);

/** The verb that changes most among those that a route lists. */
function listedVerb(node: Ir | undefined): string {
  const verbs = [...stringsIn(node), lastName(node).replace(/^Method/, "")].map(verbOf);
  return verbs.find((verb) => verb && verb !== "GET") ?? verbs.find(Boolean) ?? "";
}

function asDecorator(call: Ir): RouteForm | undefined {
  if (call.kind !== "call") return undefined;
  const event = socketEvent(call);
  if (event) return event;
  const [name, router] = [lastName(call), dottedName(receiverOf(call))];
  const path = pathIn(call.args[0]) ?? pathIn(optionOf(call, /^(path|value|rule)$/));
  const listed = listedVerb(optionOf(call, /^methods?$/));
  const [, mapping, bare] = ANNOTATES.exec(name) ?? [];
  if (!router && (mapping ?? bare))
    return { method: verbOf(mapping ?? bare ?? "") || listed, path: path ?? "", router, call };
  if (!router || !DECORATES.test(name) || !/^(\/|$)/.test(path ?? "?")) return undefined;
  return { method: verbOf(name) || listed || "GET", path: path ?? "", router, call };
}

/** `@app.get("/orders")`, `@GetMapping`. */
export const decoratedRoute = ({ decorators = [] }: Pick<FunctionIr, "decorators">): RouteForm | undefined =>
  decorators.map(asDecorator).find(Boolean);

/** `router.get("/orders", auth, list)`, `router.route("/orders").get(auth, list)`, `r.With(auth).Get("/orders", list)`. */
export function calledRoute(call: Call): (RouteForm & { parts: Ir[] }) | undefined {
  const name = lastName(call);
  const event = call.args.length === 2 && socketEvent(call);
  if (event) return { ...event, parts: call.args.slice(1) };
  if (!REGISTERS.test(name)) return undefined;
  const chain = chainOf(call);
  const router = dottedName(chain[0] && receiverOf(chain[0]));
  const shared = chain.find((link) => /^(route|Combo)$/.test(lastName(link)));
  const given = pathIn((shared ?? call).args[0]);
  const parts = [
    ...chain.flatMap((link) => (/^(With|all)$/.test(lastName(link)) && link !== call ? link.args : [])),
    ...(shared?.args.slice(1) ?? []),
    ...call.args.slice(shared ? 0 : 1),
  ];
  const last = parts.at(-1);
  if (given === undefined || !last || !["name", "member", "call", "function"].includes(last.kind)) return undefined;
  if (/^(path|re_path|url)$/.test(name)) return router ? undefined : { method: "", path: given, router, call, parts };
  const [, verb = name, path = given] = /^([A-Z]{3,6}) (\/.*)$/.exec(given) ?? [];
  // An HTTP client's calls look the same.
  const isClient =
    /(axios|http|client|fetch|request|agent|cache|map|headers|params|cookies|storage)$/i.test(router) &&
    VERB.test(name);
  return router && !isClient && /^(\/|$)/.test(path) ? { method: verbOf(verb), path, router, call, parts } : undefined;
}
