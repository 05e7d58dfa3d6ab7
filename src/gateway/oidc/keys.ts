import { createRemoteJWKSet, errors, type JWTVerifyGetKey } from "jose";
import { messageOf } from "../../contracts/common/errors.ts";
import { refusal, ServiceError, send } from "../outbound/http.ts";
import { isProtectedUrl } from "./settings.ts";

/** Anyone can present a token, so a failed discovery is not repeated for each. */
const REMEMBER_FAILURE_MS = 5000;

async function discover(issuer: string): Promise<JWTVerifyGetKey> {
  const url = `${issuer.replace(/\/$/, "")}/.well-known/openid-configuration`;
  const reply = await send(issuer, url, { headers: {} });
  if (reply.status !== 200) throw refusal(issuer, reply);
  const metadata: { issuer?: string; jwks_uri?: string } = JSON.parse(reply.text);
  if (metadata.issuer !== issuer) throw new Error(`its metadata names another issuer, ${metadata.issuer}.`);
  if (!metadata.jwks_uri || !isProtectedUrl(metadata.jwks_uri)) throw new Error("its jwks_uri is not an https URL.");
  return createRemoteJWKSet(new URL(metadata.jwks_uri));
}

/** The issuer's signing keys, fetched on first use and again when they rotate. Throws a `ServiceError` if it is down. */
export function issuerKeys(issuer: string): JWTVerifyGetKey {
  let keys: Promise<JWTVerifyGetKey> | undefined;
  return async (header, token) => {
    keys ??= discover(issuer).catch((error) => {
      setTimeout(() => (keys = undefined), REMEMBER_FAILURE_MS).unref();
      throw error;
    });
    try {
      return await (await keys)(header, token);
    } catch (error) {
      if (error instanceof errors.JWKSNoMatchingKey || error instanceof errors.JWKSMultipleMatchingKeys) throw error;
      throw new ServiceError(`Cannot get the keys of ${issuer}: ${messageOf(error)}`, { retryAt: new Date() });
    }
  };
}
