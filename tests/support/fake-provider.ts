import { createHash, randomUUID } from "node:crypto";
import { join } from "node:path";
import { exportJWK, generateKeyPair, type JWTPayload, SignJWT } from "jose";
import { type Answer, loopback, type Received } from "./loopback.ts";
import { tempDir } from "./repo.ts";

const CLIENT_ID = "sentinel";

/** An OpenID provider with the code flow and PKCE. Whoever comes to it is signed in as `person`. */
export async function fakeProvider() {
  const keys = await generateKeyPair("RS256");
  const secret = randomUUID();
  const person = { claims: {} as JWTPayload, key: keys.privateKey };
  const codes = new Map<string, URLSearchParams>();

  function authorize({ searchParams: asked }: URL): Answer {
    const code = randomUUID();
    codes.set(code, asked);
    const location = `${asked.get("redirect_uri")}?${new URLSearchParams({ code, state: asked.get("state")! })}`;
    return { status: 302, headers: { location } };
  }

  async function token({ raw, headers }: Received): Promise<Answer> {
    const form = new URLSearchParams(`${raw}`);
    const basic = decodeURIComponent(atob(headers.authorization?.slice("Basic ".length) ?? ""));
    if (basic !== `${CLIENT_ID}:${secret}`) return { status: 401, body: { error: "invalid_client" } };
    const asked = codes.get(form.get("code")!);
    codes.delete(form.get("code")!);
    const challenge = createHash("sha256")
      .update(`${form.get("code_verifier")}`)
      .digest("base64url");
    if (asked?.get("code_challenge") !== challenge || asked.get("redirect_uri") !== form.get("redirect_uri")) {
      return { status: 400, body: { error: "invalid_grant" } };
    }
    const claims = { iss: server.url, aud: CLIENT_ID, sub: "subject-1", nonce: asked.get("nonce"), ...person.claims };
    const id_token = await new SignJWT(claims)
      .setProtectedHeader({ alg: "RS256" })
      .setIssuedAt()
      .setExpirationTime("5m")
      .sign(person.key);
    return { body: { id_token, access_token: "unused", token_type: "Bearer" } };
  }

  const server: Awaited<ReturnType<typeof loopback>> = await loopback(async (request) => {
    const { url: issuer } = server;
    if (request.url.pathname === "/authorize") return authorize(request.url);
    if (request.url.pathname === "/token") return token(request);
    if (request.url.pathname === "/keys") return { body: { keys: [await exportJWK(keys.publicKey)] } };
    const endpoints = { authorization_endpoint: `${issuer}/authorize`, token_endpoint: `${issuer}/token` };
    return { body: { issuer, jwks_uri: `${issuer}/keys`, ...endpoints } };
  });

  const grants = [{ claim: "groups", value: "release", role: "approver" }];
  const folder = tempDir({
    "oidc.yaml": JSON.stringify({ issuers: [{ issuer: server.url, audience: CLIENT_ID, grants }] }),
  });
  const env = {
    GW_AUTH_MODE: "oidc",
    GW_OIDC_FILE: join(folder, "oidc.yaml"),
    GW_OIDC_CLIENT_ID: CLIENT_ID,
    GW_OIDC_CLIENT_SECRET: secret,
  };
  return { ...server, person, env };
}
