import { randomUUID } from "node:crypto";
import { getConnInfo } from "@hono/node-server/conninfo";
import { type Context, Hono, type MiddlewareHandler } from "hono";
import { Refusal } from "../addons/registry/refusal.ts";
import { API, type ErrorReply, type Identity } from "../contracts/api/index.ts";
import { InputError } from "../contracts/common/errors.ts";
import { ApiError } from "./api-error.ts";
import { checkRole, checkScope } from "./auth/access.ts";
import { authenticate } from "./auth/index.ts";
import { limitBody } from "./body-limit.ts";
import type { Gateway } from "./gateway.ts";
import { rateLimit } from "./rate-limit.ts";
import { readRequest } from "./request.ts";
import type { Route } from "./route.ts";

declare module "hono" {
  interface ContextVariableMap {
    identity: Identity | undefined;
    routePath: string | undefined;
    requestId: string;
  }
}

function refusal(http: Context, { status, code, message, details }: ApiError | Refusal): Response {
  if (status === 401) http.header("WWW-Authenticate", "Bearer");
  if (details.retry_after_seconds) http.header("Retry-After", String(details.retry_after_seconds));
  return http.json({ error: { code, message, details } } satisfies ErrorReply, status);
}

function observe({ log, metrics }: Gateway): MiddlewareHandler {
  return async (http, next) => {
    const [request_id, start] = [randomUUID(), performance.now()];
    http.set("requestId", request_id);
    await next();
    http.header("X-Request-Id", request_id);
    http.header("X-Content-Type-Options", "nosniff");
    if (!http.res.headers.has("Cache-Control")) http.header("Cache-Control", "no-store");

    // The route's pattern, not the path, which holds whatever the caller typed.
    const labels = { method: http.req.method, route: http.get("routePath") ?? "none", status: http.res.status };
    const duration = performance.now() - start;
    metrics.requests.observe(labels, duration / 1000);
    const fields = { component: "http", request_id, ...labels, caller: http.get("identity")?.name };
    const level = labels.method === "GET" && labels.status < 400 ? "debug" : "info";
    log[level]({ ...fields, duration_ms: Math.round(duration) }, "Answered a request.");
  };
}

function trace({ tracing }: Gateway, { method, path }: Route): MiddlewareHandler {
  return (http, next) =>
    tracing.within(
      `${method} ${path}`,
      { kind: "SERVER", traceparent: http.req.header("traceparent") },
      async (span) => {
        await next();
        const { status } = http.res;
        span.describe(
          { "http.request.method": method, "http.route": path, "http.response.status_code": status },
          status >= 500,
        );
      },
    );
}

/** Runs before the body is read, so that a stranger costs little. */
function admit(gateway: Gateway, route: Route, count: (caller: string) => void): MiddlewareHandler {
  return async (http, next) => {
    http.set("routePath", route.path);
    const identity = route.roles === "public" ? undefined : await authenticate(http, gateway);
    http.set("identity", identity);
    // Probes are not counted: behind a proxy every stranger has their address.
    if (!route.unmetered) count(identity?.subject ?? `address:${getConnInfo(http).remote.address}`);
    if (route.roles !== "public") checkRole(identity, route.roles);
    await next();
  };
}

async function answer(gateway: Gateway, route: Route, http: Context): Promise<Response> {
  const request = { ...(await readRequest(http, route)), identity: http.get("identity") };
  if (request.identity?.repos) {
    const { scope } = route;
    if (scope === "all") checkScope(request.identity);
    if (typeof scope === "function") checkScope(request.identity, await scope(request, gateway));
  }
  const reply = await route.handle(request, gateway);
  if (reply instanceof Response) return reply;
  return reply === undefined || route.status === 204 ? http.body(null, 204) : http.json(reply, route.status ?? 200);
}

export function createApp(gateway: Gateway, routes: Route[]): Hono {
  const { requestsPerMinute, bodyBytes } = gateway.config.limits;
  const count = rateLimit(requestsPerMinute);
  const app = new Hono().use(observe(gateway));
  for (const route of routes) {
    const guards = [admit(gateway, route, count), limitBody(route.maxBodyBytes ?? bodyBytes)] as const;
    if (route.path.startsWith(API)) app.on(route.method, route.path, trace(gateway, route));
    app.on(route.method, route.path, ...guards, (http) => answer(gateway, route, http));
  }
  app.notFound((http) => refusal(http, new ApiError(404, "not_found", "There is no such route.")));
  app.onError((error, http) => {
    if (error instanceof ApiError || error instanceof Refusal) return refusal(http, error);
    if (error instanceof InputError) return refusal(http, new ApiError(400, "invalid_request", error.message));
    const request_id = http.get("requestId");
    gateway.log.error({ component: "http", request_id, error }, "A request failed.");
    return refusal(http, new ApiError(500, "internal", "The gateway could not answer; see its log.", { request_id }));
  });
  return app;
}
