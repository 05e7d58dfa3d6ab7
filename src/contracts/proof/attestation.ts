import Type from "typebox";
import { nullable } from "../api/common.ts";
import { Outcome, Override, RunKind } from "../api/runs.ts";
import { Transition } from "../change/event.ts";
import { Percent, Strings, Timestamp } from "../common/envelope.ts";
import { Verdict } from "../decision/decision.ts";

export const PAYLOAD_TYPE = "application/vnd.in-toto+json";
export const STATEMENT_TYPE = "https://in-toto.io/Statement/v1";
export const PREDICATE_TYPE = "urn:sentinel-gate:outcome:v1";

const Digest = Type.Object({ sha256: Type.String() });

export const OutcomePredicate = Type.Object({
  run_id: Type.String(),
  kind: RunKind,
  transition: Transition,
  /** Null, like the score and the policy, when the run ended before it had one. */
  decision: nullable(Verdict),
  score: nullable(Percent),
  outcome: Outcome,
  /** Why the run set and deployed nothing. */
  advisory: nullable(Type.String()),
  approvers: Strings,
  override: nullable(Override),
  /** Of the run document, without the parts that change after the verdict. */
  evidence_digest: Digest,
  policy_digest: nullable(Digest),
  signed_at: Timestamp,
});
export type OutcomePredicate = Type.Static<typeof OutcomePredicate>;

/** An in-toto statement. Its one subject is the commit, named by its repository. */
export const Statement = Type.Object({
  _type: Type.Literal(STATEMENT_TYPE),
  subject: Type.Array(Type.Object({ name: Type.String(), digest: Type.Object({ gitCommit: Type.String() }) }), {
    minItems: 1,
    maxItems: 1,
  }),
  predicateType: Type.Literal(PREDICATE_TYPE),
  predicate: OutcomePredicate,
});
export type Statement = Type.Static<typeof Statement>;

/** A DSSE envelope. */
export const Attestation = Type.Object({
  payloadType: Type.String(),
  payload: Type.String(),
  signatures: Type.Array(Type.Object({ keyid: Type.Optional(Type.String()), sig: Type.String() }), { maxItems: 16 }),
});
export type Attestation = Type.Static<typeof Attestation>;

/** A JSON Web Key. */
export const PublicKey = Type.Object({
  kty: Type.Literal("OKP"),
  crv: Type.Literal("Ed25519"),
  x: Type.String(),
  kid: Type.Optional(Type.String()),
});
export type PublicKey = Type.Static<typeof PublicKey>;

export const PublicKeys = Type.Object({ keys: Type.Array(PublicKey) });
export type PublicKeys = Type.Static<typeof PublicKeys>;
