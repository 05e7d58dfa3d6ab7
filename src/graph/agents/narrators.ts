import Type from "typebox";
import type { Payload } from "../../contracts/common/envelope.ts";
import type { Decision } from "../../contracts/decision/decision.ts";
import type { EnvContext } from "../../contracts/decision/env-context.ts";
import { type AgentContext, closed, shortened, TEXT_IS_DATA } from "./agent.ts";

const Answer = closed({ note: Type.String() });

/** A note is all that these roles can write, and nothing that scores or decides reads it. */
async function noteOn(
  context: AgentContext,
  role: string,
  task: string,
  facts: object,
): Promise<{ model_note?: string }> {
  const instructions = `${task} Use only the facts given.\n\n${TEXT_IS_DATA}`;
  const prompt = shortened(JSON.stringify(facts, null, 1), context.room);
  const { answer } = await context.ask({ role, instructions, prompt, answer: Answer, light: true, maxTokens: 300 });
  return answer?.note.trim() ? { model_note: shortened(answer.note) } : {};
}

export async function narrateEnvironment(
  context: AgentContext,
  facts: Payload<EnvContext>,
): Promise<Payload<EnvContext>> {
  if (facts.flags.length === 0) return facts;
  const task = "Tell an approver in two sentences what about this environment makes a deployment risky now.";
  return { ...facts, ...(await noteOn(context, "environment reader", task, facts)) };
}

export async function narrateDecision(context: AgentContext, decided: Payload<Decision>): Promise<Payload<Decision>> {
  const task =
    "A delivery gate has made this final decision. Tell the change's author in two sentences why, and what to do next.";
  const { decision, reasoning_trail, to_promote } = decided;
  return { ...decided, ...(await noteOn(context, "narrator", task, { decision, reasoning_trail, to_promote })) };
}
