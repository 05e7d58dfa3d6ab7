import { setTimeout as sleep } from "node:timers/promises";
import type { AIMessage, BaseMessage } from "@langchain/core/messages";
import pLimit from "p-limit";
import pRetry from "p-retry";
import { isLoopback } from "../config/loopback.ts";
import type { ModelConfig } from "../config/model.ts";
import type { AgentRun } from "../contracts/review/model.ts";
import { type ChatRequest, chat, ModelError } from "./chat.ts";

/** One run's use of an endpoint: its budget, its limit on concurrency, and what it has learnt about each model. */
export interface ModelSession {
  config: ModelConfig;
  /**
   * Sends with retries, and adds the tokens and steps to `run`. `share` is the part of the budget that its role may use.
   * A request with `mustCall` is never sent without its tools: if the endpoint rejects those, it fails.
   */
  send(request: ChatRequest, run: AgentRun, signal: AbortSignal, share?: number): Promise<AIMessage>;
}

/** On the low side for code, so that an estimate errs towards too many tokens. */
export const CHARACTERS_PER_TOKEN = 3;
const ATTEMPTS = 3;
const FIRST_BACKOFF_MS = 500;
const LONGEST_WAIT_MS = 60_000;

const tokensIn = (value: unknown): number => Math.ceil(JSON.stringify(value).length / CHARACTERS_PER_TOKEN);

/** What a conversation's size is estimated from. A call's arguments can be a whole file. */
export function contentOf(messages: BaseMessage[]): unknown[] {
  return messages.flatMap((message) => [message.content, ...((message as AIMessage).tool_calls ?? [])]);
}

export function openSession(config: ModelConfig, budget: number, offline: boolean): ModelSession {
  const inTurn = pLimit(config.concurrency);
  const down = new Map<string, ModelError>();
  const unsupported = new Set<string>();
  const spentBy = new Map<string, number>();
  let spent = 0;

  async function paid(request: ChatRequest, run: AgentRun, signal: AbortSignal, share: number): Promise<AIMessage> {
    const charge = (tokens: number): void => {
      spent += tokens;
      spentBy.set(run.role, (spentBy.get(run.role) ?? 0) + tokens);
    };
    // The most that it can cost is set aside first, so that requests under way cannot overrun the budget together.
    const prompt = tokensIn([contentOf(request.messages), request.tools]);
    const reserved = prompt + request.maxTokens;
    if (spent + reserved > budget || (spentBy.get(run.role) ?? 0) + reserved > budget * share) {
      throw new ModelError("budget", `the budget of ${budget} tokens ran out`);
    }
    charge(reserved);
    const reply = await chat(config, request, signal).finally(() => charge(-reserved));
    const reported = (count: unknown, guess: number): number =>
      Number.isInteger(count) && Number(count) > 0 ? Number(count) : guess;
    const usage = reply.response_metadata.usage as Record<string, unknown>;
    const input = reported(usage.prompt_tokens, prompt);
    const output = reported(usage.completion_tokens, tokensIn(contentOf([reply])));
    charge(input + output);
    run.input_tokens += input;
    run.output_tokens += output;
    return reply;
  }

  async function send(request: ChatRequest, run: AgentRun, signal: AbortSignal, share = 1): Promise<AIMessage> {
    if (offline && !isLoopback(config.baseUrl)) {
      throw new ModelError("down", "SENTINEL_OFFLINE allows only a model on this machine");
    }
    const { model } = request;
    // Many endpoints take tools or a schema, but not both, and some take neither. The first of these is sent.
    const extras = request.mustCall ? (["mustCall"] as const) : (["tools", "schema"] as const);
    const offers = [...extras].filter((extra) => request[extra] && !unsupported.has(`${model} ${extra}`));
    const plain = { ...request, ...Object.fromEntries(extras.map((extra) => [extra, undefined])) };
    const rejected: string[] = [];
    const attempt = async (): Promise<AIMessage> => {
      const [offer] = offers;
      if (down.has(model)) throw down.get(model);
      return paid({ ...plain, ...(offer && { [offer]: request[offer] }) }, run, signal, share);
    };

    const reply = await pRetry(() => inTurn(attempt), {
      signal,
      minTimeout: FIRST_BACKOFF_MS,
      // There is no backoff before a simpler request, or on top of the wait that the endpoint names.
      shouldConsumeRetry: ({ error }) =>
        !(error instanceof ModelError) || (error.fault === "busy" && error.retryAfterMs === undefined),
      shouldRetry({ error, attemptNumber }) {
        if (!(error instanceof ModelError) || error === down.get(model)) return false;
        const { fault, message, retryAfterMs: wait = 0 } = error;
        const dropped = fault === "rejected" && offers.shift();
        if (dropped) rejected.push(dropped);
        else if (fault !== "busy" || attemptNumber >= ATTEMPTS || wait > LONGEST_WAIT_MS) {
          // The run's other roles need not each find this out for themselves.
          if (fault === "busy" || fault === "down") down.set(model, error);
          return false;
        }
        run.steps.push({ kind: "retry", detail: dropped ? `without ${dropped}: ${message}` : message });
        return sleep(wait, true, { signal });
      },
    });
    for (const extra of rejected) unsupported.add(`${model} ${extra}`);
    return reply;
  }
  return { config, send };
}
