import type { AIMessage, BaseMessage } from "@langchain/core/messages";
import { RunnableLambda } from "@langchain/core/runnables";
import {
  convertCompletionsMessageToBaseMessage,
  convertMessagesToCompletionsMessageParams,
  OpenAIClient,
} from "@langchain/openai";
import type { ModelConfig } from "../config/model.ts";
import { messageOf } from "../contracts/common/errors.ts";
import { retryAfterMs } from "../contracts/common/retry-after.ts";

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
function withoutLimits<Sent>(schema: object): Sent {
  // An object under such a name is a property's schema.
  const isLimit = (key: string, value: unknown): boolean => SCHEMA_LIMITS.includes(key) && typeof value !== "object";
  return JSON.parse(JSON.stringify(schema, (key, value) => (isLimit(key, value) ? undefined : value)));
}

async function patientTransport(): Promise<object> {
  const { Agent, fetch } = await import("undici");
  return { fetch, fetchOptions: { dispatcher: new Agent({ headersTimeout: 0, bodyTimeout: 0 }) } };
}

function bodyOf(request: ChatRequest): OpenAIClient.ChatCompletionCreateParamsNonStreaming {
  const { model, messages, maxTokens, tools, mustCall, schema } = request;
  return {
    model,
    stream: false,
    messages: convertMessagesToCompletionsMessageParams({ messages, model }),
    // OpenAI's reasoning models take no temperature, and name the limit differently.
    temperature: /^(o\d|gpt-5)/.test(model) ? undefined : 0,
    [/^(o\d|gpt-5(?!-chat))/.test(model) ? "max_completion_tokens" : "max_tokens"]: maxTokens,
    tools: tools?.length ? tools.map((tool) => ({ type: "function", function: withoutLimits(tool) })) : undefined,
    ...(mustCall && { tool_choice: "required", parallel_tool_calls: false }),
    response_format: schema && {
      type: "json_schema",
      json_schema: { name: "answer", strict: true, schema: withoutLimits(schema) },
    },
  };
}

function messageIn(rawResponse: OpenAIClient.ChatCompletion): AIMessage {
  const [choice] = rawResponse.choices ?? [];
  if (!choice) throw new ModelError("down", "the reply is not a chat completion: check MODEL_BASE_URL");
  const { message, finish_reason } = choice;
  if (message?.refusal || finish_reason === "content_filter") throw new ModelError("refusal", "it refused to answer");
  const reply = convertCompletionsMessageToBaseMessage({ message: { ...message, role: "assistant" }, rawResponse });
  Object.assign(reply.response_metadata, { finish_reason });
  return reply as AIMessage;
}

/**
 * One request to an OpenAI-compatible endpoint, with no retry. Every failure but `signal` is a `ModelError`. It takes
 * the plain client, since `ChatOpenAI` drops a refusal, and throws away a reply that is not JSON and could be repaired.
 */
export async function chat(config: ModelConfig, request: ChatRequest, signal: AbortSignal): Promise<AIMessage> {
  const client = new OpenAIClient({
    baseURL: config.baseUrl,
    // With no key given, the library would send OPENAI_API_KEY to whichever endpoint this is.
    apiKey: config.apiKey ?? "none",
    organization: null,
    project: null,
    maxRetries: 0,
    ...(config.timeoutMs > NODE_FETCH_LIMIT_MS && (await patientTransport())),
  });
  const timeout = AbortSignal.timeout(config.timeoutMs);
  // As a runnable, the request shows in a LangSmith trace.
  const complete = RunnableLambda.from((body: ReturnType<typeof bodyOf>) =>
    client.chat.completions.create(body, { signal: AbortSignal.any([signal, timeout]) }),
  );
  try {
    return messageIn(await complete.invoke(bodyOf(request), { runName: request.model }));
  } catch (error) {
    signal.throwIfAborted();
    throw timeout.aborted
      ? new ModelError("busy", `no reply within ${config.timeoutMs / 1000} s`)
      : classify(error, config);
  }
}
