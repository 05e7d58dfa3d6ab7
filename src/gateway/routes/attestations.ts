import { API } from "../../contracts/api/index.ts";
import { Attestation, PublicKey, PublicKeys, type Statement } from "../../contracts/proof/attestation.ts";
import { findAttestation, listPublicKeys } from "../../db/outcomes/attestations.ts";
import { ApiError } from "../api-error.ts";
import { rotateSigningKey } from "../proof/signing-key.ts";
import { ADMINS, type Route, RUN_READERS, route } from "../route.ts";
import { aboutRun, runOf } from "./runs.ts";

function repositoryOf({ payload }: Attestation): string {
  const statement: Statement = JSON.parse(Buffer.from(payload, "base64").toString());
  return statement.subject[0]?.name ?? "";
}

export const attestationRoutes: Route[] = [
  route({
    method: "GET",
    path: `${API}/runs/:id/attestation`,
    summary: "Read the signed statement of a run's final outcome",
    roles: RUN_READERS,
    ...aboutRun,
    // An attestation outlives its run.
    async scope(request, gateway) {
      const attestation = await findAttestation(gateway.db, request.params.id);
      return attestation ? repositoryOf(attestation) : aboutRun.scope(request, gateway);
    },
    reply: Attestation,
    async handle(request, gateway) {
      const attestation = await findAttestation(gateway.db, request.params.id);
      if (attestation) return attestation;
      const run = await runOf(request, gateway);
      throw new ApiError(
        409,
        "not_final",
        `Only a final outcome is signed, and the run is ${run.outcome ?? run.state}.`,
      );
    },
  }),
  route({
    method: "GET",
    path: `${API}/attestation-keys`,
    summary: "Read every public key that has signed attestations, newest first",
    roles: "public",
    scope: "none",
    reply: PublicKeys,
    handle: async (_, { db }) => ({ keys: await listPublicKeys(db) }),
  }),
  route({
    method: "POST",
    path: `${API}/attestation-keys`,
    summary: "Sign with a new key from now on, and erase the old private key",
    roles: ADMINS,
    scope: "all",
    reply: PublicKey,
    status: 201,
    handle: ({ identity }, gateway) => rotateSigningKey(gateway, identity),
  }),
];
