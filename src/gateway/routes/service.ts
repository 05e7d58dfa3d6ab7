import type { Context } from "hono";
import Type from "typebox";
import { ping } from "../../db/connection/database.ts";
import { ApiError } from "../api-error.ts";
import type { Gateway } from "../gateway.ts";
import { openApiDocument } from "../openapi.ts";
import { READERS, type Route, route } from "../route.ts";

const Status = Type.Object({ status: Type.Literal("ok") });
const OK = { status: "ok" } as const;
const open = { method: "GET", roles: "public", scope: "none" } as const;

const metrics = {
  method: "GET",
  path: "/metrics",
  summary: "Metrics for Prometheus",
  produces: ["text/plain"],
  handle: async ({ http }: { http: Context }, { metrics: { registry } }: Gateway): Promise<Response> =>
    http.body(await registry.metrics(), 200, { "Content-Type": registry.contentType }),
} satisfies Partial<Route>;

/** All that `--metrics-port` serves. The operator decides who can reach it. */
export const OPEN_METRICS: Route[] = [route({ ...metrics, ...open })];

/** All that a worker serves. */
export const PROBES: Route[] = [
  route({
    ...open,
    path: "/healthz",
    summary: "The process is alive",
    unmetered: true,
    reply: Status,
    handle: () => OK,
  }),
  route({
    ...open,
    path: "/readyz",
    summary: "The database answers, and the process is not stopping",
    unmetered: true,
    reply: Status,
    async handle(_, { db, draining }) {
      if (draining) throw new ApiError(503, "not_ready", "The process is stopping.");
      await ping(db).catch(() => {
        throw new ApiError(503, "not_ready", "The database does not answer.");
      });
      return OK;
    },
  }),
  route({ ...metrics, roles: READERS, scope: "all" }),
];

export function serviceRoutes(table: () => Route[]): Route[] {
  return [
    ...PROBES,
    route({
      ...open,
      path: "/openapi.json",
      summary: "This API as OpenAPI 3.1",
      reply: Type.Unknown(),
      handle: () => openApiDocument(table()),
    }),
  ];
}
