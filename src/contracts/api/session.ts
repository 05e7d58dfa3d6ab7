import Type from "typebox";
import { closed, nullable } from "./common.ts";
import { Identity } from "./identity.ts";

export const SignInRequest = Type.Object({ token: Type.String({ minLength: 1, maxLength: 16_384 }) }, closed);

export const Session = Type.Object({
  /** Null when no one is signed in. */
  identity: nullable(Identity),
  /** Sent as `X-CSRF-Token` with each request that changes something. */
  csrf_token: nullable(Type.String()),
  /** Whether `/auth/oidc/start` signs people in. */
  oidc: Type.Boolean(),
});
export type Session = Type.Static<typeof Session>;
