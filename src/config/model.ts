import { InputError } from "../contracts/common/errors.ts";

export interface ModelConfig {
  name: string;
  /** For the roles that need less judgement. */
  lightName: string;
  /** Asked, at the same endpoint, when another model fails. */
  fallbackName?: string;
  baseUrl: string;
  apiKey?: string;
  timeoutMs: number;
  /** Requests under way at once, in one run. */
  concurrency: number;
  contextTokens: number;
}

const NIM_URL = "https://integrate.api.nvidia.com/v1";

function wholeNumber(env: NodeJS.ProcessEnv, name: string, usual: number, most: number): number {
  const value = Number(env[name] || usual);
  if (Number.isInteger(value) && value > 0 && value <= most) return value;
  throw new InputError(`${name} must be a whole number from 1 to ${most}, not "${env[name]}".`);
}

export function readModelConfig(env: NodeJS.ProcessEnv): ModelConfig | undefined {
  const name = env.MODEL_NAME?.trim();
  if (!name) return undefined;
  // There is no other default: where code is sent has to be someone's choice.
  const baseUrl = env.MODEL_BASE_URL?.trim() || (env.NVIDIA_API_KEY ? NIM_URL : "");
  if (!/^https?:\/\//i.test(baseUrl) || !URL.canParse(baseUrl)) {
    throw new InputError(
      "MODEL_NAME is set, so MODEL_BASE_URL must be an http(s) URL, or NVIDIA_API_KEY be set for NIM.",
    );
  }
  return {
    name,
    lightName: env.LIGHT_MODEL_NAME?.trim() || name,
    fallbackName: env.FALLBACK_MODEL_NAME?.trim() || undefined,
    baseUrl,
    apiKey: env.MODEL_API_KEY || env.NVIDIA_API_KEY || undefined,
    timeoutMs: wholeNumber(env, "MODEL_TIMEOUT_SECONDS", 120, 600) * 1000,
    concurrency: wholeNumber(env, "MODEL_CONCURRENCY", 4, 64),
    contextTokens: wholeNumber(env, "MODEL_CONTEXT_TOKENS", 32_768, 10_000_000),
  };
}
