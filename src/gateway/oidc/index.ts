import { decodeJwt, errors, type JWTPayload, jwtVerify } from "jose";
import type { Identity } from "../../contracts/api/index.ts";
import { InputError } from "../../contracts/common/errors.ts";
import { readPublicUrl } from "../outbound/settings.ts";
import { grantedIdentity, workflowIdentity } from "./claims.ts";
import { issuerKeys } from "./keys.ts";
import { readOidcFile } from "./settings.ts";

const ACTIONS_ISSUER = "https://token.actions.githubusercontent.com";
const ALGORITHMS = ["RS256", "RS384", "RS512", "PS256", "PS384", "PS512", "ES256", "ES384", "ES512", "EdDSA"];
const CLOCK_TOLERANCE_SECONDS = 30;

/** Undefined for a token that is not valid or has no role. Throws a `ServiceError` when its issuer is down. */
export type OidcVerifier = (bearer: string) => Promise<Identity | undefined>;

function trusting(
  issuer: string,
  audience: string,
  identify: (claims: JWTPayload) => Identity | undefined,
): OidcVerifier {
  const keys = issuerKeys(issuer);
  const rules = {
    issuer,
    audience,
    algorithms: ALGORITHMS,
    requiredClaims: ["exp"],
    clockTolerance: CLOCK_TOLERANCE_SECONDS,
  };
  return async (bearer) => {
    try {
      // Read before it is verified, only to spare other issuers a request.
      if (decodeJwt(bearer).iss !== issuer) return undefined;
      return identify((await jwtVerify(bearer, keys, rules)).payload);
    } catch (error) {
      if (error instanceof errors.JOSEError || error instanceof TypeError) return undefined;
      throw error;
    }
  };
}

/** Undefined unless `GW_AUTH_MODE` is `oidc`. */
export function oidcVerifier(env: NodeJS.ProcessEnv): OidcVerifier | undefined {
  const file = readOidcFile(env);
  if (!file) return undefined;
  const { issuers = [], github_actions: actions } = file;
  const verifiers = issuers.map((each) =>
    trusting(each.issuer, each.audience, (claims) => grantedIdentity(claims, each)),
  );
  if (actions) {
    const audience = actions.audience ?? readPublicUrl(env);
    if (!audience) throw new InputError("Tokens from GitHub Actions need GW_PUBLIC_URL, which is their audience.");
    verifiers.push(trusting(actions.issuer ?? ACTIONS_ISSUER, audience, (claims) => workflowIdentity(claims, actions)));
  }
  return async (bearer) => {
    for (const verify of verifiers) {
      const identity = await verify(bearer);
      if (identity) return identity;
    }
    return undefined;
  };
}
