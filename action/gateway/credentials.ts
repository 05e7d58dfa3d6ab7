import { jsonHeaders, requestJson } from "../http.ts";
import type { Inputs } from "../inputs.ts";
import { mask, variable } from "../runner.ts";

/** An OIDC token lasts minutes, and a wait for an approval much longer. */
const REUSE_MS = 60_000;

export function hasCredentials({ token }: Inputs): boolean {
  return Boolean(token ?? process.env.ACTIONS_ID_TOKEN_REQUEST_URL);
}

/** The audience is the gateway's own address, so that no other service accepts the token. */
export function bearerSource(gatewayUrl: string, { token, retryMs }: Inputs): () => Promise<string> {
  let last = { value: "", at: 0 };
  return async () => {
    if (token) return token;
    if (Date.now() - last.at < REUSE_MS) return last.value;
    const url = new URL(variable("ACTIONS_ID_TOKEN_REQUEST_URL"));
    url.searchParams.set("audience", gatewayUrl);
    const headers = jsonHeaders(variable("ACTIONS_ID_TOKEN_REQUEST_TOKEN"));
    const { value } = await requestJson<{ value: string }>(url, { service: "GitHub's OIDC service", retryMs, headers });
    mask(value);
    last = { value, at: Date.now() };
    return value;
  };
}
