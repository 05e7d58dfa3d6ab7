import { exportJWK, generateKeyPair, type JWTPayload, SignJWT } from "jose";
import { loopback } from "./loopback.ts";

/** An OIDC issuer. `/token` stands for the service from which a GitHub workflow gets its token. */
export async function fakeIssuer(workflowClaims: JWTPayload = {}) {
  const { publicKey, privateKey } = await generateKeyPair("ES256");
  const sign = (claims: JWTPayload, key = privateKey) =>
    new SignJWT({ iss: server.url, sub: "subject-1", exp: Math.floor(Date.now() / 1000) + 300, ...claims })
      .setProtectedHeader({ alg: "ES256", kid: "key-1" })
      .sign(key);
  const server: Awaited<ReturnType<typeof loopback>> = await loopback(async ({ url, headers }) => {
    if (url.pathname === "/.well-known/openid-configuration") {
      return { body: { issuer: server.url, jwks_uri: `${server.url}/keys` } };
    }
    if (url.pathname === "/keys") return { body: { keys: [{ ...(await exportJWK(publicKey)), kid: "key-1" }] } };
    if (headers.authorization !== "Bearer request-token") return { status: 401 };
    return { body: { value: await sign({ ...workflowClaims, aud: url.searchParams.get("audience")! }) } };
  });
  const workflowEnv = {
    ACTIONS_ID_TOKEN_REQUEST_URL: `${server.url}/token?api-version=2.0`,
    ACTIONS_ID_TOKEN_REQUEST_TOKEN: "request-token",
  };
  return { ...server, sign, workflowEnv };
}
