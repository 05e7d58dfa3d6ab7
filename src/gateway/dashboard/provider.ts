import type { ClientAuth, Configuration } from "openid-client";
import { InputError } from "../../contracts/common/errors.ts";
import { readOidcFile } from "../oidc/settings.ts";

export const CALLBACK_PATH = "/auth/oidc/callback";
const DEFAULT_SCOPES = "openid email profile";
const TIMEOUT_SECONDS = 15;

/** The identity provider at which people sign in to the dashboard. */
export interface Provider {
  issuer: string;
  clientId: string;
  clientSecret?: string;
  scope: string;
  redirectUri: string;
}

/** What the browser keeps between leaving for the provider and coming back. */
export interface Attempt {
  state: string;
  nonce: string;
  verifier: string;
}

/** Undefined without `GW_OIDC_CLIENT_ID`. */
export function readProvider(env: NodeJS.ProcessEnv): Provider | undefined {
  const clientId = env.GW_OIDC_CLIENT_ID?.trim();
  if (!clientId) return undefined;
  const issuer = readOidcFile(env)?.issuers?.find(({ audience }) => audience === clientId)?.issuer;
  if (!issuer) throw new InputError("GW_OIDC_CLIENT_ID must be the audience of an issuer in GW_OIDC_FILE.");
  const publicUrl = env.GW_PUBLIC_URL?.trim() ?? "";
  if (!URL.canParse(publicUrl)) throw new InputError("Sign-in by OIDC needs GW_PUBLIC_URL, to send people back to.");
  return {
    issuer,
    clientId,
    clientSecret: env.GW_OIDC_CLIENT_SECRET?.trim() || undefined,
    scope: env.GW_OIDC_SCOPES?.trim() || DEFAULT_SCOPES,
    redirectUri: new URL(CALLBACK_PATH, publicUrl).href,
  };
}

async function discover({ issuer, clientId, clientSecret }: Provider): Promise<Configuration> {
  const oidc = await import("openid-client");
  // Basic is the standard's default, but providers disagree on how its value is encoded.
  const authenticate: ClientAuth = (server, ...request) => {
    const posts = server.token_endpoint_auth_methods_supported?.includes("client_secret_post");
    const method = !clientSecret ? oidc.None : posts ? oidc.ClientSecretPost : oidc.ClientSecretBasic;
    return method(clientSecret)(server, ...request);
  };
  // The settings allow plain HTTP on loopback only.
  const execute = issuer.startsWith("http:") ? [oidc.allowInsecureRequests] : [];
  return oidc.discovery(new URL(issuer), clientId, undefined, authenticate, { execute, timeout: TIMEOUT_SECONDS });
}

/** Starts the authorization code flow, with PKCE. */
export async function beginAttempt(provider: Provider): Promise<{ url: URL; attempt: Attempt }> {
  const oidc = await import("openid-client");
  const attempt = { state: oidc.randomState(), nonce: oidc.randomNonce(), verifier: oidc.randomPKCECodeVerifier() };
  const url = oidc.buildAuthorizationUrl(await discover(provider), {
    redirect_uri: provider.redirectUri,
    scope: provider.scope,
    state: attempt.state,
    nonce: attempt.nonce,
    code_challenge: await oidc.calculatePKCECodeChallenge(attempt.verifier),
    code_challenge_method: "S256",
  });
  return { url, attempt };
}

/** Trades the code in the callback's query for an ID token. The caller checks its signature. */
export async function finishAttempt(provider: Provider, attempt: Attempt, query: string): Promise<string> {
  const oidc = await import("openid-client");
  const checks = { expectedState: attempt.state, expectedNonce: attempt.nonce, pkceCodeVerifier: attempt.verifier };
  const callback = new URL(query, provider.redirectUri);
  return (await oidc.authorizationCodeGrant(await discover(provider), callback, checks)).id_token ?? "";
}
