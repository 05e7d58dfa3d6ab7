import type { AIMessage, BaseMessage } from "@langchain/core/messages";
import { ChatOpenAICompletions, type OpenAIClient } from "@langchain/openai";
import type { ModelConfig } from "../config/model.ts";
import { messageOf } from "../contracts/errors.ts";

export interface ToolDefinition {
  name: string;
  description: string;
  parameters: object;
}

export interface ChatRequest {
  model: string;
  messages: BaseMessage[];
  maxTokens: number;
  tools?: ToolDefinition[];
  /** The reply is to be one call of one of the tools. An endpoint may ignore it. */
  mustCall?: boolean;
  /** A JSON Schema for the reply. An endpoint may ignore it. */
  schema?: object;
}

/**
 * `busy` may pass, `rejected` is a request that the endpoint will not take, and `down` is an endpoint that will take
 * none. `answer` is a reply that never fitted its schema.
 */
export type ModelFault = "busy" | "rejected" | "down" | "overflow" | "refusal" | "answer" | "budget";

export class ModelError extends Error {
  override readonly name = "ModelError";
  readonly fault: ModelFault;
  readonly retryAfterMs?: number;

  constructor(fault: ModelFault, message: string, retryAfterMs?: number) {
    super(message);
    this.fault = fault;
    this.retryAfterMs = retryAfterMs;
  }
}

const OVERFLOW = /context.{0,20}(length|size|window)|too many tokens|prompt is too long/i;
const LONGEST_REASON = 200;
/** Node's own fetch gives up on a reply after this long, whatever its signal allows. */
const NODE_FETCH_LIMIT_MS = 300_000;
const SCHEMA_LIMITS = ["pattern", "minLength", "maxLength", "minimum", "maximum"];

/** The library retries by its own rules, drops a refusal, and throws away a reply that is not JSON and could be repaired. */
class PlainCompletions extends ChatOpenAICompletions {
  override async completionWithRetry(
    request: OpenAIClient.ChatCompletionCreateParams,
    options?: { signal?: AbortSignal | null },
  ): Promise<never> {
    // This is what creates `client`.
    this._getClientOptions({});
    const reply = await this.client.chat.completions.create({ ...request, stream: false }, { signal: options?.signal });
    const [choice] = reply.choices ?? [];
    if (!choice) throw new ModelError("down", "the reply is not a chat completion: check MODEL_BASE_URL");
    if (choice.message?.refusal || choice.finish_reason === "content_filter") {
      throw new ModelError("refusal", "it refused to answer");
    }
    return reply as never;
  }
}

function retryAfterMs(headers: Headers | undefined): number | undefined {
  const value = headers?.get("retry-after");
  if (!value) return undefined;
  const wait = /^[\d.]+$/.test(value) ? Number(value) * 1000 : Date.parse(value) - Date.now();
  return Number.isNaN(wait) ? undefined : Math.max(wait, 0);
}

function classify(error: unknown, { apiKey }: ModelConfig): ModelError {
  if (error instanceof ModelError) return error;
  const { status, headers, code } = error as { status?: number; headers?: Headers; code?: string };
  const said = messageOf(error);
  const reason = (apiKey ? said.replaceAll(apiKey, "[redacted]") : said).slice(0, LONGEST_REASON);
  if (status === 413 || (status !== 429 && OVERFLOW.test(`${code} ${said}`))) return new ModelError("overflow", reason);
  if (code === "insufficient_quota") return new ModelError("down", reason);
  // llama.cpp answers 500 to tools when it runs without a chat template that knows them.
  if (status === 400 || status === 422 || (status === 500 && /\btools?\b/i.test(said)))
    return new ModelError("rejected", reason);
  const mayPass = status === undefined || status === 408 || status === 429 || status >= 500;
  return new ModelError(mayPass ? "busy" : "down", reason, retryAfterMs(headers));
}

/** llama.cpp turns a schema into a grammar, and refuses some that have limits. Whoever reads the reply checks them. */
function withoutLimits<Schema extends object>(schema: Schema): Schema {
  // An object under such a name is a property's schema.
  const isLimit = (key: string, value: unknown): boolean => SCHEMA_LIMITS.includes(key) && typeof value !== "object";
  return JSON.parse(JSON.stringify(schema, (key, value) => (isLimit(key, value) ? undefined : value)));
}

async function patientTransport(): Promise<object> {
  const { Agent, fetch } = await import("undici");
  return { fetch, fetchOptions: { dispatcher: new Agent({ headersTimeout: 0, bodyTimeout: 0 }) } };
}

/** One request to an OpenAI-compatible endpoint, with no retry. Every failure but `signal` is a `ModelError`. */
export async function chat(config: ModelConfig, request: ChatRequest, signal: AbortSignal): Promise<AIMessage> {
  const { model, messages, maxTokens, tools, mustCall, schema } = request;
  const transport = config.timeoutMs > NODE_FETCH_LIMIT_MS ? await patientTransport() : {};
  const client = new PlainCompletions({
    model,
    maxTokens,
    // OpenAI's reasoning models take no temperature.
    temperature: /^(o\d|gpt-5)/.test(model) ? undefined : 0,
    // With no key given, the library would send OPENAI_API_KEY to whichever endpoint this is.
    apiKey: config.apiKey ?? "none",
    configuration: { baseURL: config.baseUrl, organization: null, project: null, ...transport },
  });
  const timeout = AbortSignal.timeout(config.timeoutMs);
  try {
    return await client.invoke(messages, {
      signal: AbortSignal.any([signal, timeout]),
      tools: tools?.map((definition) => ({ type: "function", function: withoutLimits(definition) })),
      ...(mustCall && { tool_choice: "required", parallel_tool_calls: false }),
      response_format: schema && {
        type: "json_schema",
        json_schema: { name: "answer", strict: true, schema: withoutLimits({ ...schema }) },
      },
    });
  } catch (error) {
    signal.throwIfAborted();
    throw timeout.aborted
      ? new ModelError("busy", `no reply within ${config.timeoutMs / 1000} s`)
      : classify(error, config);
  }
}
