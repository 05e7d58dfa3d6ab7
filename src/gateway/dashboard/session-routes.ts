import { API, Session, SignInRequest } from "../../contracts/api/index.ts";
import { ApiError } from "../api-error.ts";
import { bearerIdentity } from "../auth/bearer.ts";
import type { Gateway } from "../gateway.ts";
import { ANY_ROLE, type Route, route } from "../route.ts";
import { type BrowserSession, currentSession, signIn, signOut } from "./session.ts";

function described({ config }: Gateway, session?: BrowserSession): Session {
  return { identity: null, csrf_token: null, ...session, oidc: Boolean(config.env.GW_OIDC_CLIENT_ID?.trim()) };
}

export const sessionRoutes: Route[] = [
  route({
    method: "GET",
    path: `${API}/session`,
    summary: "Who is signed in to the dashboard in this browser",
    roles: "public",
    scope: "none",
    reply: Session,
    handle: async ({ http }, gateway) => described(gateway, await currentSession(http, gateway)),
  }),
  route({
    method: "POST",
    path: `${API}/session`,
    summary: "Trade a token for the dashboard's session cookie",
    roles: "public",
    scope: "none",
    body: SignInRequest,
    maxBodyBytes: 32 * 1024,
    reply: Session,
    handle: async ({ body, http }, gateway) => {
      // Another site's form can post text that parses as JSON, but cannot give it this type.
      if (!http.req.header("Content-Type")?.toLowerCase().startsWith("application/json")) {
        throw new ApiError(415, "unsupported_media_type", "Send the request as application/json.");
      }
      const identity = await bearerIdentity(gateway, body.token);
      // A session would outlive a provider's short-lived token by hours.
      if (!identity || identity.subject.startsWith("oidc:")) {
        throw new ApiError(401, "unauthenticated", "That token is not valid. It may have expired or been revoked.");
      }
      return described(gateway, await signIn(http, gateway, identity));
    },
  }),
  route({
    method: "POST",
    path: `${API}/logout`,
    summary: "End this browser's session",
    roles: ANY_ROLE,
    scope: "none",
    status: 204,
    handle: ({ http }, gateway) => signOut(http, gateway),
  }),
];
