import Type from "typebox";
import { discoverTools } from "../../addons/registry/discovery/discover.ts";
import { pushTool } from "../../addons/registry/push.ts";
import { type Registry, requireTool } from "../../addons/registry/registry.ts";
import { deprecateTool, evaluateAgain, type Order, resetTool } from "../../addons/registry/standing.ts";
import { API, type Identity, pageOf, type Role } from "../../contracts/api/index.ts";
import { CallReply, CallRequest } from "../../contracts/registry/calls.ts";
import {
  Discovery,
  DiscoveryQuery,
  EvalsQueued,
  ToolDetail,
  ToolManifest,
  ToolQuery,
  ToolRemark,
  ToolSummary,
} from "../../contracts/registry/tools.ts";
import { listTools, type StoredTool } from "../../db/registry/tools.ts";
import { actorOf } from "../auth/access.ts";
import type { Gateway } from "../gateway.ts";
import { callAs } from "../registry/calls.ts";
import { ADMINS, ANY_ROLE, type Route, route } from "../route.ts";

const AUTHORS: readonly Role[] = ["tool_author", "admin"];
const Plain = Type.String({ pattern: "^[\\w.-]{1,100}$" });
const VersionParams = Type.Object({ name: Plain, version: Plain });
const ONE = `${API}/tools/:name/:version`;

/** Tools belong to no repository. */
export const aboutTools = { roles: ANY_ROLE, scope: "none" } as const;
/** A tool's standing bears on the reviews of every repository. */
const change = { method: "POST", scope: "all", params: VersionParams, body: ToolRemark } as const;

type Ordered = { params: Type.Static<typeof VersionParams>; body: ToolRemark; identity: Identity };

function ordering<Reply>(
  act: (registry: Registry, tool: StoredTool, order: Order) => Promise<Reply>,
): (request: Ordered, gateway: Gateway) => Promise<Reply> {
  return async ({ params, body, identity }, { registry }) =>
    act(registry, await requireTool(registry, params), { ...body, identity, actor: actorOf(identity) });
}

export const toolRoutes: Route[] = [
  route({
    method: "POST",
    path: `${API}/tools`,
    summary: "Push a version of a tool, and queue its evals",
    roles: AUTHORS,
    scope: "all",
    body: ToolManifest,
    reply: EvalsQueued,
    status: 202,
    handle: ({ body, identity }, { registry }) => pushTool(registry, body, identity, actorOf(identity)),
  }),
  route({
    method: "GET",
    path: `${API}/tools`,
    summary: "List every version of the tools, whatever its standing",
    ...aboutTools,
    query: ToolQuery,
    reply: pageOf(ToolSummary),
    handle: ({ query }, { db }) => listTools(db, query),
  }),
  route({
    method: "GET",
    path: `${API}/tools/discover`,
    summary: "Rank the eligible tools that fit a query",
    ...aboutTools,
    query: DiscoveryQuery,
    reply: Discovery,
    handle: ({ query, http }, { registry }) => discoverTools(registry, query, http.req.raw.signal),
  }),
  route({
    method: "POST",
    path: `${API}/tools/call`,
    summary: "Call an eligible tool",
    ...aboutTools,
    body: CallRequest,
    reply: CallReply,
    handle: ({ body, identity, http }, gateway) => callAs(gateway, identity, body, http.req.raw.signal),
  }),
  route({
    method: "GET",
    path: ONE,
    summary: "Read a version, with its schemas",
    ...aboutTools,
    params: VersionParams,
    reply: ToolDetail,
    async handle({ params }, { registry }) {
      const { summary, manifest } = await requireTool(registry, params);
      return { ...summary, input_schema: manifest.input_schema, output_schema: manifest.output_schema };
    },
  }),
  route({
    ...change,
    path: `${ONE}/reset`,
    summary: "Close a broken circuit, and run the evals again",
    roles: ADMINS,
    reply: EvalsQueued,
    status: 202,
    handle: ordering(resetTool),
  }),
  route({
    ...change,
    path: `${ONE}/evaluate`,
    summary: "Run the evals again now",
    roles: ADMINS,
    reply: EvalsQueued,
    status: 202,
    handle: ordering(evaluateAgain),
  }),
  route({
    ...change,
    path: `${ONE}/deprecate`,
    summary: "Take a version out of use for good",
    roles: AUTHORS,
    reply: ToolSummary,
    handle: ordering(deprecateTool),
  }),
];
