import type { Context } from "hono";
import { deleteCookie, setCookie } from "hono/cookie";
import Type from "typebox";
import { messageOf } from "../../contracts/common/errors.ts";
import { found } from "../api-error.ts";
import type { Gateway } from "../gateway.ts";
import { type Route, route } from "../route.ts";
import { beginAttempt, CALLBACK_PATH, finishAttempt, type Provider, readProvider } from "./provider.ts";
import { cookieOptions, signIn } from "./session.ts";

const ATTEMPT_COOKIE = "sentinel_sign_in";
const ATTEMPT_SECONDS = 600;
/** A path on this host: `//host` and `/\host` lead elsewhere. */
const OWN_PATH = /^\/(?![/\\])[!-~]{0,1000}$/;

const ownPath = (path?: string): string => (path && OWN_PATH.test(path) ? path : "/");
const refused = (http: Context, code: string): Response => http.redirect(`/?sign_in_error=${code}`);

/** The reader is a person in a browser, so a failure leads back to the sign-in page. */
async function withProvider(
  http: Context,
  { config, log }: Gateway,
  step: (provider: Provider) => Promise<Response>,
): Promise<Response> {
  const provider = found(readProvider(config.env), "sign-in provider");
  return step(provider).catch((error) => {
    log.warn({ component: "dashboard", cause: messageOf(error), code: error.error }, "A sign-in by OIDC failed.");
    return refused(http, "provider");
  });
}

export const oidcRoutes: Route[] = [
  route({
    method: "GET",
    path: "/auth/oidc/start",
    summary: "Send a browser to the identity provider",
    roles: "public",
    scope: "none",
    query: Type.Object({ next: Type.Optional(Type.String()) }),
    produces: ["text/html"],
    handle: ({ http, query }, gateway) =>
      withProvider(http, gateway, async (provider) => {
        const { url, attempt } = await beginAttempt(provider);
        const kept = new URLSearchParams({ ...attempt, next: ownPath(query.next) }).toString();
        // Lax, since the way back starts on the provider's site.
        const options = { ...cookieOptions(http, gateway), sameSite: "Lax", maxAge: ATTEMPT_SECONDS } as const;
        setCookie(http, ATTEMPT_COOKIE, kept, options);
        return http.redirect(url);
      }),
  }),
  route({
    method: "GET",
    path: CALLBACK_PATH,
    summary: "Sign in a browser that returns from the identity provider",
    roles: "public",
    scope: "none",
    produces: ["text/html"],
    handle: ({ http }, gateway) =>
      withProvider(http, gateway, async (provider) => {
        const kept = new URLSearchParams(deleteCookie(http, ATTEMPT_COOKIE, cookieOptions(http, gateway)));
        const { state, nonce, verifier, next } = Object.fromEntries(kept);
        if (!state || !nonce || !verifier || state !== http.req.query("state")) return refused(http, "expired");
        const idToken = await finishAttempt(provider, { state, nonce, verifier }, new URL(http.req.url).search);
        const identity = await gateway.verifyOidc?.(idToken);
        if (!identity) return refused(http, "no_role");
        await signIn(http, gateway, identity);
        return http.redirect(ownPath(next));
      }),
  }),
];
