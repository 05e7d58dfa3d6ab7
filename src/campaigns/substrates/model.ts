import { AIMessage, type BaseMessage, HumanMessage, SystemMessage, ToolMessage } from "@langchain/core/messages";
import { newAgentRun } from "../../models/ask.ts";
import { ModelError, type ToolDefinition } from "../../models/chat.ts";
import { CHARACTERS_PER_TOKEN, openSession } from "../../models/session.ts";
import { hasHandedOff } from "../agenda.ts";
import { type ToolClient, withTools } from "./client.ts";
import { BudgetSpent, type Substrate, type TurnOrder } from "./substrate.ts";

const MOST_STEPS = 40;
const MOST_REMINDERS = 2;
const CALLS_PER_STEP = 8;
const LONGEST_REPLY = 4096;
const SYSTEM =
  "You are a careful software engineer. You act only by calling tools: what you write as text reaches nobody.";
const REMINDER = "Nothing has been handed in yet, and text reaches nobody. Call a tool to take the next step.";

/** llama.cpp turns a schema into a grammar, and refuses one that has these. The tools check them all the same. */
function withoutLimits(definitions: ToolDefinition[]): ToolDefinition[] {
  const limits = ["pattern", "minLength", "maxLength", "minimum", "maximum"];
  return JSON.parse(JSON.stringify(definitions, (key, value) => (limits.includes(key) ? undefined : value)));
}

/** Drops the oldest tool results until the conversation fits. They can be asked for again. */
function fitInto(messages: BaseMessage[], characters: number): void {
  for (const message of messages.slice(0, -1)) {
    if (JSON.stringify(messages.map(({ content }) => content)).length <= characters) return;
    if (message instanceof ToolMessage) message.content = "(dropped to save room)";
  }
}

async function isOver({ agent: name, currentBoard }: TurnOrder): Promise<boolean> {
  const board = await currentBoard();
  const agent = board.agents.find((each) => each.name === name);
  if (!agent || !hasHandedOff(agent)) return false;
  // A refused run is the one hand-off that comes straight back.
  return (
    agent.wrote.at(-1) !== "run_request" || board.runs.findLast((run) => run.agent === name)?.outcome !== "refused"
  );
}

async function answerCalls(reply: AIMessage, step: number, { call }: ToolClient): Promise<BaseMessage[]> {
  const calls = (reply.tool_calls ?? [])
    .slice(0, CALLS_PER_STEP)
    .map((each, n) => ({ ...each, id: each.id ?? `call_${step}_${n}` }));
  const messages: BaseMessage[] = [
    new AIMessage({ content: reply.text || (calls.length > 0 ? "" : "…"), tool_calls: calls }),
  ];
  for (const { id, name, args } of calls) {
    const { ok, text } = await call(name, args);
    messages.push(new ToolMessage({ tool_call_id: id, content: ok ? text : `Error: ${text}` }));
  }
  return messages;
}

/** One model at one endpoint, in a tool loop. If it fails the turn fails: there is no fallback. */
export const playModel: Substrate<"model"> = ({ config }, order) =>
  withTools(order, async (tools) => {
    const { agent, assignment, shift } = order;
    const session = openSession(config, order.tokensLeft, shift.environment.offline);
    const model = config.name;
    const run = newAgentRun(agent, model);
    const definitions = withoutLimits(tools.definitions);
    const maxTokens = Math.min(LONGEST_REPLY, Math.ceil(config.contextTokens / 4));
    const room = (config.contextTokens - maxTokens) * CHARACTERS_PER_TOKEN - JSON.stringify(definitions).length;
    const messages: BaseMessage[] = [new SystemMessage(SYSTEM), new HumanMessage(assignment)];

    for (let step = 1, reminders = 0; step <= MOST_STEPS; step++) {
      fitInto(messages, room);
      const reply = await session
        .send({ model, messages, maxTokens, tools: definitions }, run, shift.signal)
        .catch((error) => {
          if (!(error instanceof ModelError)) throw error;
          throw error.fault === "budget" ? new BudgetSpent() : new Error(`the model ${model} failed: ${error.message}`);
        });
      const refusal = run.steps.find(({ detail }) => detail.startsWith("without tools"));
      if (refusal) throw new Error(`the model ${model} can work only ${refusal.detail}`);
      const answers = await answerCalls(reply, step, tools).finally(() =>
        order.charge(run.input_tokens + run.output_tokens),
      );
      messages.push(...answers);
      if (await isOver(order)) return reply.text;
      if (answers.length > 1) continue;
      if (reminders++ === MOST_REMINDERS) return reply.text;
      messages.push(new HumanMessage(REMINDER));
    }
    throw new Error(`the model ${model} handed nothing in within ${MOST_STEPS} steps.`);
  });
