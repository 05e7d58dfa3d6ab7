import { setTimeout as sleep } from "node:timers/promises";
import type { AIMessage, BaseMessage } from "@langchain/core/messages";
import { isLoopback } from "../config/loopback.ts";
import type { ModelConfig } from "../config/model.ts";
import type { AgentRun } from "../contracts/model.ts";
import { limiter } from "../tools/limiter.ts";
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
  const inTurn = limiter(config.concurrency);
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
    const usage = reply.usage_metadata as { input_tokens?: unknown; output_tokens?: unknown } | undefined;
    const [input, output] = [
      reported(usage?.input_tokens, prompt),
      reported(usage?.output_tokens, tokensIn(contentOf([reply]))),
    ];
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

    for (let attempt = 1; ; attempt++) {
      const [offer] = offers;
      const sent = { ...plain, ...(offer && { [offer]: request[offer] }) };
      try {
        const reply = await inTurn(async () => {
          if (down.has(model)) throw down.get(model);
          return paid(sent, run, signal, share);
        });
        for (const extra of rejected) unsupported.add(`${model} ${extra}`);
        return reply;
      } catch (error) {
        if (!(error instanceof ModelError) || error === down.get(model)) throw error;
        const dropped = error.fault === "rejected" && offers.shift();
        const wait = error.retryAfterMs ?? FIRST_BACKOFF_MS * 2 ** (attempt - 1);
        if (dropped) rejected.push(dropped);
        else if (error.fault === "busy" && attempt < ATTEMPTS && wait <= LONGEST_WAIT_MS)
          await sleep(wait, null, { signal });
        else {
          // The run's other roles need not each find this out for themselves.
          if (error.fault === "busy" || error.fault === "down") down.set(model, error);
          throw error;
        }
        run.steps.push({ kind: "retry", detail: dropped ? `without ${dropped}: ${error.message}` : error.message });
      }
    }
  }
  return { config, send };
}
