import { InputError } from "../contracts/common/errors.ts";

export interface EmbeddingConfig {
  name: string;
  /** Without one, the model runs in this process. */
  baseUrl?: string;
  apiKey?: string;
  /** In place of the one that calibration finds. */
  floor?: number;
}

export function readEmbeddingConfig(env: NodeJS.ProcessEnv): EmbeddingConfig | undefined {
  const [name, baseUrl, apiKey, floor] = ["NAME", "BASE_URL", "API_KEY", "FLOOR"].map(
    (key) => env[`EMBEDDING_MODEL_${key}`]?.trim() || undefined,
  );
  if (!name) return undefined;
  if (baseUrl && !(/^https?:\/\//i.test(baseUrl) && URL.canParse(baseUrl))) {
    throw new InputError("EMBEDDING_MODEL_BASE_URL must be an http(s) URL.");
  }
  if (floor && !(Number(floor) >= 0 && Number(floor) <= 1)) {
    throw new InputError(`EMBEDDING_MODEL_FLOOR must be a number from 0 to 1, not "${floor}".`);
  }
  return { name, baseUrl, apiKey, floor: floor ? Number(floor) : undefined };
}
