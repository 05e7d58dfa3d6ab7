import { pathToFileURL } from "node:url";
import type { AgentRunner } from "./agent-runner.ts";
import { withTools } from "./client.ts";

/** The operator's own module, so it runs in this process. Its commands go through the tools, and so the sandbox. */
export const playScript: AgentRunner<"script"> = async ({ path }, order) => {
  const { default: script } = await import(pathToFileURL(path).href);
  const { agent, assignment, context } = order;
  return withTools(order, async ({ definitions, call }) => {
    const tools = definitions.map(({ name }) => name);
    return `${(await script({ agent, assignment, tools, call, signal: context.signal })) ?? ""}`;
  });
};
