import type { Context } from "hono";
import type { Identity } from "../../contracts/api/index.ts";
import { fromSessionCookie } from "../dashboard/session.ts";
import type { Gateway } from "../gateway.ts";
import { fromBearerHeader } from "./bearer.ts";

/** Undefined when the request holds no valid credential of this kind. */
type Authenticator = (http: Context, gateway: Gateway) => Promise<Identity | undefined>;

const AUTHENTICATORS: Authenticator[] = [fromBearerHeader, fromSessionCookie];

export async function authenticate(http: Context, gateway: Gateway): Promise<Identity | undefined> {
  for (const authenticator of AUTHENTICATORS) {
    const identity = await authenticator(http, gateway);
    if (identity) return identity;
  }
  return undefined;
}
