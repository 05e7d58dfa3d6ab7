import { type KeyObject, sign, verify } from "node:crypto";
import { violationOf } from "../../contracts/common/validate.ts";
import { type Attestation, PAYLOAD_TYPE, Statement } from "../../contracts/proof/attestation.ts";
import { publicKeyOf } from "./keys.ts";

/** DSSE signs the payload's type with it, so that one kind of message cannot pass for another. */
function signedBytes(type: string, payload: Buffer): Buffer {
  return Buffer.concat([Buffer.from(`DSSEv1 ${Buffer.byteLength(type)} ${type} ${payload.length} `), payload]);
}

export function signStatement(statement: Statement, privateKey: KeyObject): Attestation {
  const payload = Buffer.from(JSON.stringify(statement));
  const sig = sign(null, signedBytes(PAYLOAD_TYPE, payload), privateKey).toString("base64");
  return {
    payloadType: PAYLOAD_TYPE,
    payload: payload.toString("base64"),
    signatures: [{ keyid: publicKeyOf(privateKey).kid, sig }],
  };
}

/** The statement, if one of `trusted` signed it. A key id is only a hint that anyone can edit, so each key is tried. */
export function openAttestation(attestation: Attestation, trusted: KeyObject[]): Statement | undefined {
  const payload = Buffer.from(attestation.payload, "base64");
  const bytes = signedBytes(attestation.payloadType, payload);
  const signed = attestation.signatures.some(({ sig }) =>
    trusted.some((key) => verify(null, bytes, key, Buffer.from(sig, "base64"))),
  );
  if (!signed || attestation.payloadType !== PAYLOAD_TYPE) return undefined;
  const statement = JSON.parse(payload.toString());
  return violationOf(Statement, statement) ? undefined : statement;
}
