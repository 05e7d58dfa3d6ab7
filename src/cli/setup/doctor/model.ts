import Type from "typebox";
import type { Environment } from "../../../config/environment.ts";
import type { AgentRun } from "../../../contracts/review/model.ts";
import { type Diagnosis, diagnose } from "./diagnosis.ts";

const BUDGET = 20_000;

/** Puts a small question with a tool to each configured model, the way a reviewer would. */
export async function* examineModels({ model, offline }: Environment, signal: AbortSignal): AsyncGenerator<Diagnosis> {
  if (!model) {
    yield { subject: "model", level: "ok", words: "none is set, so no code leaves this machine" };
    return;
  }
  const [{ ask }, { openSession }] = await Promise.all([
    import("../../../models/ask.ts"),
    import("../../../models/session.ts"),
  ]);
  for (const name of new Set([model.name, model.lightName, model.fallbackName ?? model.name])) {
    yield diagnose("model", async () => {
      const session = openSession({ ...model, name, fallbackName: undefined }, BUDGET, offline);
      const runs: AgentRun[] = [];
      const outcome = await ask(
        { session, signal, mask: (text) => text, record: (run) => void runs.push(run) },
        {
          role: "doctor",
          instructions: "You are being tested.",
          prompt: "Call get_word, and answer with the word that it returns.",
          answer: Type.Object({ word: Type.String() }, { additionalProperties: false }),
          tools: [
            {
              name: "get_word",
              description: "Returns the word.",
              parameters: Type.Object({}),
              run: async () => "harbour",
            },
          ],
          maxTokens: 500,
        },
      );
      const where = `${name} at ${new URL(model.baseUrl).host}`;
      if ("fault" in outcome) throw new Error(`${where}: ${outcome.reason}`);
      const calls = runs[0]?.steps.some(({ kind }) => kind === "tool");
      return `${where} answers in JSON, ${calls ? "and calls tools" : "but called no tool: it will see only the diff"}`;
    });
  }
}
