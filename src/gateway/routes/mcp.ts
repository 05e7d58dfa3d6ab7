import { discoverTools } from "../../addons/registry/discovery/discover.ts";
import type { AgentTool } from "../../contracts/api/agent-tool.ts";
import { API, type Identity } from "../../contracts/api/index.ts";
import type { RunDocument } from "../../contracts/decision/run-document.ts";
import { findRun } from "../../db/runs/runs.ts";
import { found } from "../api-error.ts";
import { checkScope } from "../auth/access.ts";
import type { Gateway } from "../gateway.ts";
import { changeTools } from "../mcp/changes.ts";
import { refuseMcpStream, serveMcp } from "../mcp/http.ts";
import { getRun, INSTRUCTIONS, registryTools } from "../mcp/sentinel-tools.ts";
import { callAs } from "../registry/calls.ts";
import { ANY_ROLE, type Route, RUN_READERS, route, SUBMITTERS } from "../route.ts";
import { liveDocument } from "../runs/views.ts";

/** Each tool that concerns a repository checks the caller's scope itself. */
const mcp = { path: `${API}/mcp`, roles: ANY_ROLE, scope: "none" } as const;

/** A role gets the tools whose routes it may use. No role gets one that approves. */
function toolsFor(gateway: Gateway, caller: Identity): AgentTool[] {
  async function readRun(runId: string): Promise<RunDocument> {
    const run = found(await findRun(gateway.db, runId), "run");
    checkScope(caller, run.repo);
    return liveDocument(gateway.db, run);
  }
  return [
    ...(SUBMITTERS.includes(caller.role) ? changeTools(gateway, caller) : []),
    ...(RUN_READERS.includes(caller.role) ? [getRun(readRun)] : []),
    ...registryTools({
      discover: (query, { signal }) => discoverTools(gateway.registry, query, signal),
      call: (request, { signal }) => callAs(gateway, caller, request, signal),
    }),
  ];
}

export const mcpRoutes: Route[] = [
  route({
    ...mcp,
    method: "POST",
    summary: "The Model Context Protocol, over Streamable HTTP",
    produces: ["application/json", "text/event-stream"],
    handle: ({ http, identity }, gateway) =>
      serveMcp(http, gateway, { tools: toolsFor(gateway, identity), instructions: INSTRUCTIONS }),
  }),
  route({
    ...mcp,
    method: "GET",
    summary: "Tell an MCP client, with a 405, that the server starts no messages",
    handle: ({ http }) => refuseMcpStream(http),
  }),
];
