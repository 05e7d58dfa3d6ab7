import { createHash, createPrivateKey, createPublicKey, generateKeyPairSync, type KeyObject } from "node:crypto";
import { InputError } from "../../contracts/common/errors.ts";
import { validated } from "../../contracts/common/validate.ts";
import { type PublicKey, PublicKeys } from "../../contracts/proof/attestation.ts";

const PUBLIC_PEM = /-----BEGIN PUBLIC KEY-----[^-]+-----END PUBLIC KEY-----/g;

function ed25519(read: () => KeyObject, problem: string): KeyObject {
  try {
    const key = read();
    if (key.asymmetricKeyType === "ed25519") return key;
  } catch {
    // OpenSSL's own message names only the decoder that gave up.
  }
  throw new InputError(problem);
}

export function newPrivateKeyPem(): string {
  return generateKeyPairSync("ed25519").privateKey.export({ type: "pkcs8", format: "pem" }).toString();
}

export function readPrivateKey(pem: string, name: string): KeyObject {
  return ed25519(() => createPrivateKey(pem), `${name} must hold an unencrypted Ed25519 private key, as PEM.`);
}

/** Its id is its RFC 7638 thumbprint. */
export function publicKeyOf(privateKey: KeyObject): Required<PublicKey> {
  const { x = "" } = createPublicKey(privateKey).export({ format: "jwk" });
  const key = { crv: "Ed25519", kty: "OKP", x } as const;
  return { ...key, kid: createHash("sha256").update(JSON.stringify(key)).digest("base64url") };
}

/** A key set as the gateway serves it, or any number of PEM blocks. */
export function readPublicKeys(text: string, name: string): KeyObject[] {
  const problem = `${name} must hold Ed25519 public keys: the gateway's key set, or PEM.`;
  const blocks = text.match(PUBLIC_PEM);
  if (blocks) return blocks.map((pem) => ed25519(() => createPublicKey(pem), problem));
  let set: unknown;
  try {
    set = JSON.parse(text);
  } catch {
    throw new InputError(problem);
  }
  const { keys } = validated(PublicKeys, set, name);
  return keys.map((key) => ed25519(() => createPublicKey({ key, format: "jwk" }), problem));
}
