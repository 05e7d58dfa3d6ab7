import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { quote } from "../../../contracts/common/shell-quote.ts";
import { scratchFolder } from "../../../tools/testing/checkout/open.ts";
import { lastLines } from "../../../tools/testing/checkout/setup-job.ts";
import { harnessOf } from "../worktree.ts";
import type { AgentRunner } from "./agent-runner.ts";

/** The turn's own limit comes first. */
const NO_LIMIT_MS = 2 ** 31 - 1;
/** A shorter value is a switch, and could be any word. */
const SHORTEST_CREDENTIAL = 8;

/** An outside coding agent, in the sandbox. It reaches its tools and the operator's `services`, and nothing else. */
export const playCommand: AgentRunner<"command"> = async ({ command, env, services, readable }, order) => {
  const { url, token } = order.tools;
  const folder = await scratchFolder(harnessOf(order.context), "turn");
  const variables = {
    ...env,
    SENTINEL_AGENT: order.agent,
    SENTINEL_ASSIGNMENT: join(folder, "assignment.md"),
    SENTINEL_MCP_CONFIG: join(folder, "mcp.json"),
    SENTINEL_MCP_URL: url,
    SENTINEL_MCP_TOKEN: token,
  };
  const sentinel = { type: "http", url, headers: { Authorization: `Bearer ${token}` } };
  await writeFile(variables.SENTINEL_ASSIGNMENT, order.assignment);
  await writeFile(variables.SENTINEL_MCP_CONFIG, JSON.stringify({ mcpServers: { sentinel } }));
  // In a file, since a job's variables show in the list of processes.
  const exports = Object.entries(variables).map(([name, value]) => `export ${name}=${quote(value)}`);
  await writeFile(join(folder, "start"), [...exports, command, ""].join("\n"));

  const { exitCode, output } = await order.worktree.run(["sh", join(folder, "start")], {
    readable: [folder, ...readable],
    network: { services: [new URL(url).host, ...services] },
    timeoutMs: NO_LIMIT_MS,
    signal: order.context.signal,
  });
  const credentials = [token, ...Object.values(env)].filter(({ length }) => length >= SHORTEST_CREDENTIAL);
  const printed = credentials.reduce((text, value) => text.replaceAll(value, "[redacted]"), order.mask(output));
  const said = lastLines(printed.trim(), folder);
  if (exitCode !== 0) throw new Error(`its command ended with status ${exitCode}. ${said}`);
  return said;
};
