/** What a secret is, for the finding. */
export interface SecretKind {
  id: string;
  /** As it reads after "hard-coded". */
  name: string;
  /** How it was recognised, which decides its severity among tests and documents. */
  evidence: "provider" | "private-key" | "generic";
  cwe?: string;
}

/** A secret's place in a text. */
export interface SecretMatch {
  kind: SecretKind;
  start: number;
  end: number;
  /** Equal for two spellings of one secret, such as a private key wrapped in two ways. The text itself if left out. */
  value?: string;
  /** Has a secret's shape, yet fails its checksum or guards nothing. It is masked and not reported. */
  invalid?: boolean;
}

export type SecretFinder = (text: string) => Iterable<SecretMatch>;
